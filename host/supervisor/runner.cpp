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

}  // namespace benchdock::host
