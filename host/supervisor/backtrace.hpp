// Turns the addresses in a worker's `backtrace` message into function names.
#pragma once

#include <string>
#include <vector>

namespace benchdock::host {

/// Returns one line for each frame, such as "descend(int) (suite.so+0x1a2b)".
std::vector<std::string> read_backtrace(std::string_view payload);

}  // namespace benchdock::host
