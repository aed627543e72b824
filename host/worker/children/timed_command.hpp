// Runs a command once, and measures what it used.
#pragma once

#include "model/slice.hpp"
#include "support/process.hpp"

namespace benchdock::host {

struct FinishedCommand {
  ProcessExit exit;
  Slice slice;
  std::int64_t peak_memory_bytes = 0;
};

/// Throws std::system_error if the command cannot be started.
FinishedCommand time_command(ProcessOptions const& options);

/// The kernel counts the memory of the process that starts a command in the command's peak. A fork
/// of the worker has mapped few of its pages, so its share is smaller than that of any real
/// program.
FinishedCommand time_command_from_fork(ProcessOptions const& options);

}  // namespace benchdock::host
