// The worker's side: does the host's jobs until the host hangs up.
#pragma once

#include <sys/types.h>

#include "protocol/messages.hpp"

namespace benchdock::host {

int serve_as_worker(pid_t host);

/// A job that needs no pacing, in this process.
Done describe_here(PluginSources const& sources, std::string const& name);

}  // namespace benchdock::host
