// Finds out from their symbols whether a worker's files allocate where the counter cannot see it.
#pragma once

#include "model/description.hpp"

namespace benchdock::host {

/// Returns why a count of `allocations` for one iteration cannot be trusted, or an empty string if
/// it can. `files` are the plugins and libraries that the worker loaded.
std::string find_own_allocator(std::vector<LoadedFile> const& files, double allocations);

}  // namespace benchdock::host
