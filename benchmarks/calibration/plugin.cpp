// The calibration's work as a benchdock case.
#include <benchdock/plugin.hpp>

#include "workloads.hpp"

BENCHDOCK_PLUGIN("calibration", "1.0.0", plugin) {
  plugin
      .add_case("work", "One kind of work, with this build's slowdown",
                [](benchdock::State& state) {
                  state.measure_batch(calibration::make_work(state.get<std::string>("kind"),
                                                             calibration::extra_work()));
                })
      .param("copy", {1})
      .variants("kind", calibration::kinds());
}
