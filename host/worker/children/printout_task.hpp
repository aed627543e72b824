// Runs a program that prints its own figures. It knows no slices, so its first grant runs it whole.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// A listing has the figures even if the program has failed after printing them.
JobResult run_task(PrintoutTask const& task, SupervisorChannel& channel);

}  // namespace benchdock::host
