// Where a worker was when it crashed or was stopped.
#pragma once

#include <csignal>
#include <string>
#include <vector>

namespace benchdock::host {

/// The host sends this to a worker that is about to be killed.
inline constexpr int backtrace_signal = SIGQUIT;

/// In a worker: on a fatal signal, sends the addresses on the stack, and then dies of it.
void send_backtraces_to(int socket);

/// In the host: one line for each frame of the plugin's, with its function where that is known.
std::vector<std::string> read_backtrace(std::string_view payload);

}  // namespace benchdock::host
