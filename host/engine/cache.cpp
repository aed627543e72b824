// Neither function waits for other commands: each build is protected by its own lock.
#include "engine/cache.hpp"

#include "builds/making/build_cache.hpp"

namespace benchdock::host {

std::vector<CacheEntry> list_cache() {
  BuildEvents const events;
  return BuildCache(events).entries();
}

std::vector<CacheEntry> clean_cache() {
  auto removed = list_cache();
  std::erase_if(removed, [](CacheEntry const& entry) { return !BuildCache::evict(entry); });
  return removed;
}

}  // namespace benchdock::host
