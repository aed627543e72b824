// Finds out from their symbols whether an instance's files allocate where the counter cannot see
// it.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// Returns why a count of `allocations` for one iteration cannot be trusted, or an empty string if
/// it can. `files` are the plugins, executables and libraries that the instance has run.
std::string find_own_allocator(std::vector<Path> const& files, double allocations);

/// Returns an obstacle if one of the files is a program into which nothing can be preloaded.
std::string find_static_program(std::vector<Path> const& files);

}  // namespace benchdock::host
