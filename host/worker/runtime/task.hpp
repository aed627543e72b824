// Runs one instance in this process.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// Loads the plugins that the task needs, and runs its case's function once.
WorkerResult run_task(CaseTask const& task, SupervisorChannel& channel);

}  // namespace benchdock::host
