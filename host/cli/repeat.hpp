// The command line that repeats a failed instance.
#pragma once

#include "engine/request.hpp"

namespace benchdock::host {

/// Returns a shell command that runs the instance alone: under gdb, unless it needs workers.
std::string repeat_command(Reproduction const& reproduction);

}  // namespace benchdock::host
