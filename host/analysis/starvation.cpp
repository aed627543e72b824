// Words the warning about starved threads.
#include "analysis/starvation.hpp"

#include <fmt/format.h>

#include "stats/turns.hpp"
#include "support/units.hpp"
#include "verdict/evidence.hpp"

namespace benchdock::host {

void note_starvation(Samples const& samples, Result& result) {
  if (!result.time_ns || !was_starved(samples)) return;
  result.warnings.push_back(fmt::format(
      "its threads had to wait for other programs for at least {} of the time, which can hide a "
      "change in how well they overlap, or in how long they sleep; measure it on idle cores",
      format_percent(starved_share(samples.series))));
}

}  // namespace benchdock::host
