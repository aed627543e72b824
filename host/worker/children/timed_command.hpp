// Runs a command once, and measures what it used.
#pragma once

#include "worker/children/command_runner.hpp"
#include "worker/children/orphans.hpp"
#include "worker/children/output_pipes.hpp"

namespace benchdock::host {

/// With `covers_orphans`, the time goes on until what the command has left running has ended too.
/// Throws std::system_error if the command cannot be started.
FinishedCommand time_command(ProcessOptions const& options, OutputPipes& pipes, Orphans& orphans,
                             bool covers_orphans);

/// The kernel counts the memory of the process that starts a command in the command's peak. A fork
/// of the worker has mapped few of its pages, so its share is smaller than that of any real
/// program.
FinishedCommand time_command_from_fork(ProcessOptions const& options, OutputPipes& pipes,
                                       Orphans& orphans);

}  // namespace benchdock::host
