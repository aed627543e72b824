// Runs a command, and reports each file that it or any of its descendants uses.
#pragma once

#include <sys/types.h>

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// `read` includes asking whether a file exists. `create` leaves an existing file as it is, while
/// `append` and `overwrite` do not read what it held. `place` gives the name to another file or
/// folder, or to a link.
enum class FileUse { read, list, create, append, overwrite, place };

/// Each function is called while the process in question is stopped.
class TraceListener {
 public:
  virtual ~TraceListener() = default;

  /// Comes before the system call, so the file need not exist. `path` is absolute.
  virtual void on_file(std::string const& path, FileUse use) = 0;

  /// The process has just begun to run another program.
  virtual void on_program(pid_t process) = 0;

  /// The process reads something that is no file, or that the tracer cannot tell.
  virtual void on_unknown_input() = 0;
};

struct TraceOutcome {
  bool succeeded = false;
  bool was_traced = false;  // false if the system does not allow it; the command then just runs
};

/// Waits for the command, and then ends the processes that it has left running. SIGTERM ends them
/// all early. This takes over the calling process, which must have only one thread. Without a
/// listener, nothing is traced.
TraceOutcome run_traced(std::vector<std::string> const& words, TraceListener* listener);

}  // namespace benchdock::host
