// Runs a task whose work is a real child process.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// Lists or measures the program.
JobResult run_task(ProgramTask const& task, SupervisorChannel& channel);
JobResult run_task(CommandTask const& task, SupervisorChannel& channel);

}  // namespace benchdock::host
