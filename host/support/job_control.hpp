// Ctrl-Z. Workers have process groups of their own, so the terminal does not stop them; the
// supervisor has to, and must not count the pause against their timeouts.
#pragma once

#include <functional>

namespace benchdock::host {

/// From now on SIGTSTP only takes effect in suspend_if_asked, which calls `before_stop` first.
void take_over_job_control(void (*before_stop)());

/// If Ctrl-Z has been pressed, calls `pause(true)` and stops this process. Calls `pause(false)`
/// when the process is continued.
void suspend_if_asked(std::function<void(bool)> const& pause);

/// Returns a number that grows each time this process is continued after being stopped.
int continuations();

/// Installs a handler after which interrupted system calls restart.
void handle_signal(int signal, void (*handler)(int));

}  // namespace benchdock::host
