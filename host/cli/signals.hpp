// Turns Ctrl-C and its relatives into a request that the engine stop.
#pragma once

#include <stop_token>

namespace benchdock::host {

/// Catches SIGINT, SIGTERM, SIGHUP and SIGTSTP. Until this is called, they act as usual.
void catch_signals();

/// The token that those signals, except SIGTSTP, set.
std::stop_token signal_stop_token();

/// The signal that asked for the stop, or 0.
int stop_signal();

}  // namespace benchdock::host
