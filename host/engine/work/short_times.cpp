// The time is set against what an empty loop and a reading of the clock cost on this machine.
#include "engine/work/short_times.hpp"

#include <fmt/format.h>

#include "stats/estimate.hpp"

namespace benchdock::host {

void warn_of_short_time(Samples& samples, Runner const& runner) {
  auto const& totals = samples.totals;
  if (samples.clock != ClockKind::wall || totals.iterations == 0) return;
  auto const [empty_loop_ns, clock_ns] = runner.timer_costs();
  // A case that runs in batches reports the time of only the iterations that it was asked for.
  auto const share =
      (totals.pauses + samples.slices) * clock_ns / std::max(totals.time_ns, totals.unpaused_ns);
  if (estimate_mean(worker_means(samples.series)).value < 1.5 * empty_loop_ns) {
    samples.warnings.emplace_back(
        "it takes about as long as an empty loop, so it may have been optimised away; return the "
        "result from the body, and pass its inputs to benchdock::keep");
  } else if (share > 0.1) {
    samples.warnings.push_back(
        fmt::format("reading the clock is about {} of this time; give the body more work for each "
                    "input, or raise `iterations`",
                    format_percent(std::min(share, 1.0))));
  }
}

}  // namespace benchdock::host
