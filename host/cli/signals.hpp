// How the host hears of Ctrl-C and Ctrl-Z. The handlers only take note.
#pragma once

#include <functional>

namespace benchdock::host {

/// For SIGINT, SIGTERM, SIGHUP and SIGTSTP. Until this is called, they act as usual.
void catch_signals();

/// Throws Interrupted if the host has been asked to end.
void throw_if_interrupted();

/// If Ctrl-Z has been pressed: calls `pause(true)`, stops the host, and on `fg` calls
/// `pause(false)`.
void suspend_if_asked(std::function<void(bool)> const& pause);

/// Grows each time that the host is continued after being stopped.
int continuations();

}  // namespace benchdock::host
