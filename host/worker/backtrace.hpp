// Tells the supervisor where a worker was when it crashed or was stopped.
#pragma once

namespace benchdock::host {

/// Installs handlers for fatal signals. Each sends a `backtrace` message, with one line of
/// "HEX_OFFSET PATH" for each frame on the stack, and then lets the signal end the process. A
/// `stack_overflow` message comes first if the main thread has run out of stack.
void send_backtraces_to(int socket);

}  // namespace benchdock::host
