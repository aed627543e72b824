// An entry is complete once it has a record. The record's time of change is that of its last use.
#include "builds/making/build_cache.hpp"

#include <algorithm>
#include <thread>

#include "support/file_lock.hpp"
#include "support/quantity.hpp"
#include "support/user_cache.hpp"

namespace benchdock::host {
namespace {

/// Has the entry's size on its first line, and its description after that.
constexpr char const* record_name = "entry";

std::int64_t cache_limit() {
  auto const text = variable_or_empty("BENCHDOCK_CACHE_SIZE");
  try {
    return read_size(*flag_value("BENCHDOCK_CACHE_SIZE", text.empty() ? "10GiB" : text));
  } catch (Diagnostic const& diagnostic) {
    throw DiagnosticError(describe(diagnostic));
  }
}

std::int64_t bytes_under(Path const& folder) {
  std::int64_t bytes = 0;
  std::error_code error;
  for (auto const& entry : std::filesystem::recursive_directory_iterator(
           folder, std::filesystem::directory_options::skip_permission_denied, error)) {
    if (!entry.is_symlink(error) && entry.is_regular_file(error)) bytes += entry.file_size(error);
  }
  return bytes;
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

Descriptor BuildCache::lock_for_building() const {
  return wait_for_lock(root_, LockKind::exclusive, events_);
}

Descriptor BuildCache::lock_for_measuring() const {
  return wait_for_lock(root_, LockKind::shared, events_);
}

bool BuildCache::hold(Path const& folder) {
  auto lock = try_lock(folder, LockKind::shared);
  if (lock) held_[folder] = std::move(*lock);
  return lock.has_value();
}

std::optional<Path> BuildCache::find(std::string const& key) {
  auto folder = root_ / key;
  if (!hold(folder) || !exists(folder / record_name)) return std::nullopt;
  std::error_code error;
  last_write_time(folder / record_name, std::filesystem::file_time_type::clock::now(), error);
  return folder;
}

Path BuildCache::begin(std::string const& key) {
  auto folder = root_ / key;
  remove_all(folder);
  create_directories(folder);
  hold(folder);
  return folder;
}

void BuildCache::complete(Path const& folder, std::string const& description) const {
  replace_file(folder / record_name, std::to_string(bytes_under(folder)) + "\n" + description);
  std::int64_t total = 0;
  for (auto const& entry : entries()) {
    total += entry.bytes;
    if (total > max_bytes_ && evict(entry)) total -= entry.bytes;
  }
}

std::vector<CacheEntry> BuildCache::entries() const {
  std::vector<CacheEntry> all;
  for (auto const& item : std::filesystem::directory_iterator(root_)) {
    auto const record = read_if_present(item.path() / record_name);
    std::error_code error;
    if (record.empty()) {
      all.push_back(
          {item.path(), "an unfinished build", bytes_under(item), item.last_write_time(error)});
    } else {
      all.push_back({item.path(), record.substr(record.find('\n') + 1),
                     std::strtoll(record.c_str(), nullptr, 10),
                     last_write_time(item.path() / record_name, error)});
    }
  }
  std::ranges::sort(all, std::greater(), &CacheEntry::last_used);
  return all;
}

bool BuildCache::evict(CacheEntry const& entry) {
  auto const lock = try_lock(entry.folder, LockKind::exclusive);
  if (!lock) return false;
  // The record goes first, so that what an interruption leaves does not count as complete.
  std::error_code error;
  remove(entry.folder / record_name, error);
  remove_all(entry.folder, error);
  return !error;
}

}  // namespace benchdock::host
