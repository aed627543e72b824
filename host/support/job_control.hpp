// Supports Ctrl-Z. Workers have their own process groups, so the terminal does not stop them. The
// supervisor has to stop them itself, and must not count the pause against their timeouts.
#pragma once

#include <functional>

namespace benchdock::host {

/// Defers Ctrl-Z: from now on, SIGTSTP takes effect only in suspend_if_asked, which calls
/// `before_stop` first.
void take_over_job_control(void (*before_stop)());

/// If Ctrl-Z has been pressed, calls `pause(true)` and stops this process. Calls `pause(false)`
/// when the process is continued.
void suspend_if_asked(std::function<void(bool)> const& pause);

/// Returns a number that grows each time this process is continued after being stopped.
int continuations();

/// Installs a signal handler with SA_RESTART, so that interrupted system calls resume.
void handle_signal(int signal, void (*handler)(int));

}  // namespace benchdock::host
