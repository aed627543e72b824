// Keeps builds on disk, up to a total size, and keeps commands that share them out of each other's
// way.
#pragma once

#include "builds/making/build_log.hpp"
#include "model/cache_entry.hpp"

namespace benchdock::host {

/// Each entry is a folder, named by its key. An entry that this object has returned is not removed,
/// by any process, while the object lives. All functions throw InputError.
class BuildCache {
 public:
  explicit BuildCache(BuildEvents const& events);

  Path const& root() const { return root_; }

  /// Each waits for a lock, which lasts as long as the descriptor. Only one command builds at a
  /// time, and none builds while any measures.
  Descriptor lock_for_building() const;
  Descriptor lock_for_measuring() const;

  /// Returns the entry's folder if the entry is complete.
  std::optional<Path> find(std::string const& key);

  /// These two need the lock for building. `begin` returns an empty folder for the entry.
  /// `complete` records its size, which must be done again when it grows, and makes room by
  /// removing the entries that were used longest ago.
  Path begin(std::string const& key);
  void complete(Path const& folder, std::string const& description) const;

  /// Returns the entries, the most recently used first.
  std::vector<CacheEntry> entries() const;

  /// Removes the entry unless a command is using it, and returns whether it did.
  static bool evict(CacheEntry const& entry);

 private:
  bool hold(Path const& folder);

  BuildEvents const& events_;
  Path root_;
  std::int64_t max_bytes_;
  std::map<Path, Descriptor> held_;
};

}  // namespace benchdock::host
