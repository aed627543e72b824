// Does one job of any kind.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// `channel` must live as long as any plugin's code may run.
JobResult do_job(Job const& job, SupervisorChannel& channel);

}  // namespace benchdock::host
