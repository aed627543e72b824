// Runs a command, and reports each file that it or any of its descendants uses.
#pragma once

#include <sys/types.h>

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// `look` only asks about a file. `create` leaves an existing file as it is, while `append` and
/// `overwrite` do not read what it held. `place` gives the name to another file or folder, or to a
/// link.
enum class FileUse { look, read, list, create, append, overwrite, place };

/// Returns whether the kernel makes the file up.
inline bool is_virtual(std::string path) {
  path += '/';
  return path.starts_with("/proc/") || path.starts_with("/sys/") ||
         (path.starts_with("/dev/") && !path.starts_with("/dev/shm/"));
}

/// Each function is called while the process in question is stopped.
class TraceListener {
 public:
  virtual ~TraceListener() = default;

  /// Comes before the system call, so the file need not exist. `path` is absolute.
  virtual void on_file(pid_t thread, std::string const& path, FileUse use) = 0;

  /// The process has just begun to run another program.
  virtual void on_program(pid_t process) = 0;

  /// The process reads something that is no file, or that the tracer cannot tell.
  virtual void on_unknown_input() = 0;

  /// These two come only from trace_peer. The thread has just mapped a file's code.
  virtual void on_code(pid_t /*thread*/, std::uint64_t /*address*/, std::uint64_t /*size*/) {}
  /// The thread is about to get SIGTRAP. Returns whether that has been dealt with.
  virtual bool on_trap(pid_t /*thread*/) { return false; }
};

struct TraceOutcome {
  bool succeeded = false;
  bool was_traced = false;  // false if the system does not allow it; the command then just runs
};

/// Waits for the command, and then ends the processes that it has left running. SIGTERM ends them
/// all early. This takes over the calling process, which must have only one thread. Without a
/// listener, nothing is traced.
TraceOutcome run_traced(std::vector<std::string> const& words, TraceListener* listener);

/// Traces the process that calls become_traced with the other end of the socket, until that process
/// ends. If the system does not allow tracing, the listener hears nothing.
void trace_peer(Descriptor socket, TraceListener& listener);

/// Replaces this process with the program, which keeps its id and its parent.
[[noreturn]] void become_traced(int socket, std::vector<std::string> const& words);

}  // namespace benchdock::host
