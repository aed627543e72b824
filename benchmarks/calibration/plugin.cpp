// The calibration's work as benchdock cases.
#include <benchdock/plugin.hpp>

#include "workloads.hpp"

namespace {

void measure_work(benchdock::State& state, double slowdown) {
  state.measure_batch(calibration::make_work(state.get<std::string>("kind"), slowdown));
}

}  // namespace

BENCHDOCK_PLUGIN("calibration", "1.0.0", plugin) {
  plugin
      .add_case("pair", "Two sides with a known difference",
                [](benchdock::State& state) {
                  measure_work(state, state.get<std::string>("side") == "changed"
                                          ? state.get<double>("slowdown")
                                          : 0);
                })
      .param("kind", calibration::kinds())
      .param("slowdown", {0.0})
      .variants("side", {"base", "changed"});

  plugin
      .add_case("suite", "A suite to compare with itself",
                [](benchdock::State& state) { measure_work(state, 0); })
      .param("copy", {1, 2, 3, 4, 5})
      .variants("kind", calibration::kinds());
}
