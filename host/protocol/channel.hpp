// The interface through which the worker runtime talks to the supervisor.
#pragma once

#include "protocol/job.hpp"

namespace benchdock::host {

/// In a worker process, the calls go over a socket. With --in-process, they reach the supervisor
/// directly.
class SupervisorChannel {
 public:
  virtual ~SupervisorChannel() = default;

  /// Announces the worker's next phase. The supervisor uses the phase to choose the timeout, and to
  /// say when a crash happened.
  virtual void enter(Phase phase) = 0;

  /// Says that the case is set up, and waits for the first grant.
  virtual Grant begin(Traits const& traits) = 0;

  /// Reports a slice, and waits for the next grant.
  virtual Grant next(Slice const& finished) = 0;

  /// Asks the supervisor to find and inspect a plugin, so that the worker needs no ELF library.
  /// Any thread may call this.
  virtual PluginFile find_plugin(std::string const& name) = 0;
};

/// The type of the only function that in_process.so exports. It does a job in the calling process.
using InProcessEntry = void(Job const& job, SupervisorChannel& channel, JobResult& result);
inline constexpr char const* in_process_entry = "benchdock_do_job";

}  // namespace benchdock::host
