// Does a worker's job inside the supervisor's own process, for debuggers and profilers.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// Receives what a worker would have sent, and returns the next grant.
struct InProcessHandlers {
  FindPlugin find_plugin;
  std::function<Grant(Traits const&)> on_ready;
  std::function<Grant(Slice const&)> on_slice;
};

/// Loads the worker runtime from in_process.so on first use, and throws if it cannot. Nothing
/// contains the plugin here: its crash ends the process. Only one job may run at a time.
JobResult do_job_in_process(Job const& job, InProcessHandlers handlers);

}  // namespace benchdock::host
