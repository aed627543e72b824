// Turns Ctrl-C and similar signals into a request that the engine stop.
#pragma once

#include <stop_token>

namespace benchdock::host {

/// Catches SIGINT, SIGTERM, SIGHUP and SIGTSTP. Until this is called, they act as usual.
void catch_signals();

/// Returns the stop token that SIGINT, SIGTERM and SIGHUP set.
std::stop_token signal_stop_token();

/// Returns the signal that asked for the stop, or 0 if none has.
int stop_signal();

}  // namespace benchdock::host
