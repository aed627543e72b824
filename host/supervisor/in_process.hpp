// Does a worker's job inside the supervisor's own process, for debuggers and profilers.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// Callbacks that stand in for the supervisor's end of the socket. `on_ready` and `on_slice`
/// receive what a worker would have sent, and return the next grant.
struct InProcessHandlers {
  FindPlugin find_plugin;
  std::function<Grant(Traits const&)> on_ready;
  std::function<Grant(Slice const&)> on_slice;
};

/// Loads the worker runtime from in_process.so on first use, and throws if it cannot. The plugin is
/// not isolated here, so its crash ends the supervisor. Only one job may run at a time.
JobResult do_job_in_process(Job const& job, InProcessHandlers handlers);

}  // namespace benchdock::host
