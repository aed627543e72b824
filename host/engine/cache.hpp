// Lists and cleans the cache of builds.
#pragma once

#include <vector>

#include "model/cache_entry.hpp"

namespace benchdock::host {

/// Returns the builds, the most recently used first. Throws InputError.
std::vector<CacheEntry> list_cache();

/// Removes the builds that no command is using, and returns them. Throws InputError.
std::vector<CacheEntry> clean_cache();

}  // namespace benchdock::host
