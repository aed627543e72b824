// A record has the entry's size on its first line, and its description after that. The record's
// time of change is that of the entry's last use.
#include "builds/making/build_cache.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <thread>

#include "support/file_lock.hpp"
#include "support/quantity.hpp"
#include "support/user_cache.hpp"

namespace benchdock::host {
namespace {

std::int64_t cache_limit() {
  auto const text = variable_or_empty("BENCHDOCK_CACHE_SIZE");
  try {
    return read_size(*flag_value("BENCHDOCK_CACHE_SIZE", text.empty() ? "10GiB" : text));
  } catch (Diagnostic const& diagnostic) {
    throw DiagnosticError(describe(diagnostic));
  }
}

/// Counts as du does: whole blocks, folders included, and a file with several names once.
std::int64_t bytes_under(Path const& folder) {
  std::int64_t bytes = 0;
  std::set<ino_t> counted;
  auto const add = [&](Path const& path) {
    if (struct stat about{};
        ::lstat(path.c_str(), &about) == 0 && counted.insert(about.st_ino).second)
      bytes += about.st_blocks * S_BLKSIZE;
  };
  add(folder);
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator
           next(folder, std::filesystem::directory_options::skip_permission_denied, error),
       end;
       next != end; next.increment(error))
    add(next->path());
  return bytes;
}

CacheEntry read_entry(Path const& folder) {
  auto const file = folder / BuildCache::record_name;
  auto const record = read_if_present(file);
  std::error_code error;
  if (record.empty())
    return {folder, "an unfinished build", bytes_under(folder), last_write_time(folder, error)};
  return {folder, record.substr(record.find('\n') + 1), std::strtoll(record.c_str(), nullptr, 10),
          last_write_time(file, error)};
}

void write_record(Path const& folder, std::string const& description) {
  write_file(folder / BuildCache::record_name,
             std::to_string(bytes_under(folder)) + "\n" + description);
}

/// The lock is on a file, because NFS cannot lock a folder.
std::optional<Descriptor> lock_entry(Path const& folder, LockKind kind) {
  auto const file = folder / BuildCache::lock_name;
  if (!exists(file)) write_file(file, "");
  return try_lock(file, kind);
}

Descriptor wait_for_lock(Path const& root, LockKind kind, BuildEvents const& events) {
  auto const file = Path(root) += ".lock";
  for (bool is_first = true;; is_first = false) {
    if (!exists(file)) write_file(file, "");
    if (auto lock = try_lock(file, kind)) return std::move(*lock);
    if (is_first)
      events.on_notice("waiting for another benchdock command, since building disturbs measuring");
    throw_if_stopped(events.stop);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace

// Plugins have their own folders beside this one, and no plugin's name starts with a dot.
BuildCache::BuildCache(BuildEvents const& events)
    : events_(events),
      root_(canonical(make_in_user_cache("benchdock/.builds"))),
      max_bytes_(cache_limit()) {}

BuildCache::~BuildCache() {
  for (auto const& [folder, lock] : held_) {
    try {
      if (exists(folder / record_name)) write_record(folder, read_entry(folder).description);
    } catch (std::exception const&) {
      continue;  // The entry is then measured whenever its size is needed.
    }
  }
}

Descriptor BuildCache::lock_for_building() const {
  return wait_for_lock(root_, LockKind::exclusive, events_);
}

Descriptor BuildCache::lock_for_measuring() const {
  return wait_for_lock(root_, LockKind::shared, events_);
}

bool BuildCache::hold(Path const& folder) {
  auto lock = try_lock(folder / lock_name, LockKind::shared);
  if (!lock || !exists(folder / record_name)) return false;
  held_[folder] = std::move(*lock);
  std::error_code error;
  last_write_time(folder / record_name, std::filesystem::file_time_type::clock::now(), error);
  return true;
}

bool BuildCache::claim(Path const& folder) {
  release(folder);
  create_directories(folder);
  bool is_alone = false;
  if (auto const exclusive = lock_entry(folder, LockKind::exclusive)) {
    is_alone = true;
    remove(folder / record_name);
  }
  auto lock = lock_entry(folder, LockKind::shared);
  if (lock) held_[folder] = std::move(*lock);
  return is_alone && lock;
}

void BuildCache::empty(Path const& folder) {
  for (auto const& path : std::set<Path>(std::filesystem::directory_iterator(folder), {})) {
    if (path.filename() != lock_name) remove_tree(path);
  }
}

void BuildCache::describe(Path const& folder, std::string const& description) {
  write_record(folder, description);
}

void BuildCache::make_room() const {
  std::int64_t total = 0;
  for (auto const& entry : recorded_entries()) {
    total += entry.bytes;
    if (total > max_bytes_ && evict(entry)) total -= entry.bytes;
  }
}

std::vector<CacheEntry> BuildCache::recorded_entries() const {
  std::vector<CacheEntry> all;
  for (auto const& item : std::filesystem::directory_iterator(root_)) {
    if (is_directory(item.symlink_status())) all.push_back(read_entry(item));
  }
  std::ranges::sort(all, std::greater(), &CacheEntry::last_used);
  return all;
}

std::vector<CacheEntry> BuildCache::entries() const {
  auto all = recorded_entries();
  for (auto& entry : all) entry.bytes = bytes_under(entry.folder);
  return all;
}

bool BuildCache::evict(CacheEntry const& entry) {
  try {
    auto const lock = lock_entry(entry.folder, LockKind::exclusive);
    if (!lock) return false;
    // The record goes first, so that no command takes what an interruption leaves.
    remove(entry.folder / record_name);
    empty(entry.folder);
    remove_all(entry.folder);
    return true;
  } catch (std::exception const&) {
    return false;  // Another command may be removing it too.
  }
}

void remove_tree(Path const& path) {
  if (is_directory(symlink_status(path))) {
    permissions(path, std::filesystem::perms::owner_all, std::filesystem::perm_options::add);
    for (auto const& inner : std::set<Path>(std::filesystem::directory_iterator(path), {}))
      remove_tree(inner);
  }
  remove(path);
}

}  // namespace benchdock::host
