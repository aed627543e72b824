// The calibration's work as a benchdock case.
#include <benchdock/plugin.hpp>
#include <cstdlib>

#include "workloads.hpp"

/// The variable SLOWED limits the build's slowdown to some instances, as in ",copy:2/kind:dot,".
static double slowdown_of(std::int64_t copy, std::string const& kind) {
  char const* const slowed = std::getenv("SLOWED");
  auto const item = ",copy:" + std::to_string(copy) + "/kind:" + kind + ",";
  bool const is_slowed =
      slowed == nullptr || std::string_view(slowed).find(item) != std::string_view::npos;
  return is_slowed ? calibration::extra_work() : 0;
}

static void measure_work(benchdock::State& state) {
  auto const kind = state.get<std::string>("kind");
  state.measure_batch(
      calibration::make_work(kind, slowdown_of(state.get<std::int64_t>("copy"), kind)));
}

BENCHDOCK_PLUGIN("calibration", "1.0.0", plugin) {
  plugin.add_case("work", "One kind of work, with this build's slowdown", measure_work)
      .param("copy", {1})
      .variants("kind", calibration::kinds());
}
