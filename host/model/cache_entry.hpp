// Describes one build in the cache.
#pragma once

#include "support/files.hpp"

namespace benchdock::host {

struct CacheEntry {
  Path folder;
  std::string description;
  std::int64_t bytes = 0;
  std::filesystem::file_time_type last_used;
};

}  // namespace benchdock::host
