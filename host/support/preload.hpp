// Names benchdock's own libraries for LD_PRELOAD.
#pragma once

#include <string>

namespace benchdock::host {

/// Returns a name for that file of lib/benchdock, which holds for as long as this process lives.
std::string preload_name(std::string const& library);

}  // namespace benchdock::host
