// Does one job for the supervisor: describes a plugin, calls an op, or runs an instance.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// `channel` must live as long as any plugin's code may run.
JobResult do_job(Job const& job, SupervisorChannel& channel);

}  // namespace benchdock::host
