// Keeps builds on disk, up to a total size, and keeps commands that share them out of each other's
// way.
#pragma once

#include "builds/making/build_log.hpp"
#include "model/cache_entry.hpp"

namespace benchdock::host {

/// Each entry is a folder. No process removes or rebuilds an entry that another one holds. All
/// functions throw InputError.
class BuildCache {
 public:
  /// The cache's own files in an entry. The record has the entry's size and its description.
  static constexpr char const* record_name = "entry";
  static constexpr char const* lock_name = "lock";

  explicit BuildCache(BuildEvents const& events);
  BuildCache(BuildCache const&) = delete;
  BuildCache& operator=(BuildCache const&) = delete;

  /// Records the sizes of the entries that it holds, since runs may have added to them.
  ~BuildCache();

  Path const& root() const { return root_; }
  std::int64_t max_bytes() const { return max_bytes_; }

  /// Each waits for a lock, which lasts as long as the descriptor. Only one command builds at a
  /// time, and none builds while any measures.
  Descriptor lock_for_building() const;
  Descriptor lock_for_measuring() const;

  /// Holds an entry that has been described, and returns whether there is one.
  bool hold(Path const& folder);
  void release(Path const& folder) { held_.erase(folder); }

  /// Holds the entry, which is made if necessary, and returns whether no other command holds it. If
  /// so, none can until it is described again. This and the next two need the lock for building.
  bool claim(Path const& folder);

  /// Removes all the files of a claimed entry.
  static void empty(Path const& folder);

  /// Records the entry's size. Several threads may do so at once.
  static void describe(Path const& folder, std::string const& description);

  /// Removes the entries that were used longest ago, until the rest fit.
  void make_room() const;

  /// Returns the entries with the space that they take now, the most recently used first.
  std::vector<CacheEntry> entries() const;

  /// Removes the entry unless a command holds it, and returns whether it did.
  static bool evict(CacheEntry const& entry);

 private:
  std::vector<CacheEntry> recorded_entries() const;

  BuildEvents const& events_;
  Path root_;
  std::int64_t max_bytes_;
  std::map<Path, Descriptor> held_;
};

/// Like remove_all, but also removes what lies in read-only folders. Throws if it cannot.
void remove_tree(Path const& path);

}  // namespace benchdock::host
