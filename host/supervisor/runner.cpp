// Words the warning about a busy machine.
#include "supervisor/runner.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace benchdock::host {

std::optional<std::string> busy_machine_warning(MachineLoad const& load) {
  if (!load.is_busy()) return std::nullopt;
  return fmt::format(
      "the machine is busy, with {} running on {}; verdicts hold, but take longer, and times may "
      "be high. Stop other work, or choose free CPUs with --cpus",
      count_of(load.other_tasks, "other task"), count_of(load.cpus, "CPU"));
}

std::optional<std::string> throttling_warning(Throttling const& counts) {
  auto const throttled = counts.throttled;
  auto const periods = std::max(throttled, counts.periods);
  if (throttled < 2 || 10 * throttled < periods) return std::nullopt;
  return fmt::format(
      "the container's CPU quota ran out in {} of {} periods while this was measured, so its time "
      "may include waiting; raise the quota, or use fewer threads",
      throttled, periods);
}

}  // namespace benchdock::host
