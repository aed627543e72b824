// Loads the parts of benchdock that few commands need.
#pragma once

#include <string>

namespace benchdock::host {

/// Loads lib/benchdock/NAME.so for good, and returns the address of its function `entry`. Throws
/// std::runtime_error if the module is missing.
void* load_module(std::string const& name, char const* entry);

}  // namespace benchdock::host
