// The files are described in the kernel's admin-guide/cgroup-v2 and admin-guide/cgroup-v1.
#include "support/control_group.hpp"

#include <algorithm>
#include <sstream>

#include "support/text.hpp"

namespace benchdock::host {
namespace {

bool is_listed(std::string const& list, std::string const& item) {
  return std::ranges::count(split(list, ','), item) > 0;
}

/// Returns the group's path for a controller of v1, or for v2 if `controller` is empty.
std::optional<Path> own_group(Path const& root, std::string const& controller) {
  for (auto const& line : split(read_if_present(root / "proc/self/cgroup"), '\n')) {
    auto const fields = split(line, ':');
    if (fields.size() >= 3 && (fields[1] == controller || is_listed(fields[1], controller)))
      return line.substr(fields[0].size() + fields[1].size() + 2);
  }
  return std::nullopt;
}

std::vector<Path> group_folders(Path const& root, std::string const& controller) {
  std::vector<Path> folders;
  for (auto const& line : split(read_if_present(root / "proc/self/mountinfo"), '\n')) {
    // The fields from the fourth are the mount's root and its place; the last three are the type,
    // the source and the options.
    auto const fields = split(line, ' ');
    if (fields.size() < 10) continue;
    auto const& type = fields[fields.size() - 3];
    if (type != "cgroup2" && (type != "cgroup" || !is_listed(fields.back(), controller))) continue;
    auto const group = own_group(root, type == "cgroup" ? controller : "");
    if (!group) continue;
    auto folder = root / Path(fields[4]).relative_path();
    folders.push_back(folder);
    for (auto const& name : group->lexically_relative(fields[3])) {
      if (name == "." || name == "..") break;
      folders.push_back(folder /= name);
    }
  }
  return folders;
}

/// Returns the number after `key` in a file such as cpu.stat, or 0.
std::int64_t statistic(Path const& file, std::string const& key) {
  std::istringstream lines(read_if_present(file));
  std::int64_t value = 0;
  for (std::string name; lines >> name >> value;) {
    if (name == key) return value;
  }
  return 0;
}

/// No limit is "max" in v2, and -1 in v1.
std::optional<double> quota_in(Path const& folder) {
  std::istringstream words(read_if_present(folder / "cpu.max") + " " +
                           read_if_present(folder / "cpu.cfs_quota_us") + " " +
                           read_if_present(folder / "cpu.cfs_period_us"));
  double quota = 0;
  double period = 0;
  words >> quota >> period;
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

/// No limit is "max" in v2, and nearly 2^63 in v1.
std::optional<std::int64_t> memory_limit_in(Path const& folder) {
  auto const text =
      read_if_present(folder / "memory.max") + read_if_present(folder / "memory.limit_in_bytes");
  std::int64_t const bytes = std::strtoll(text.c_str(), nullptr, 10);
  return bytes > 0 && bytes < std::int64_t{1} << 62U ? std::optional(bytes) : std::nullopt;
}

template <class Read>
auto tightest(std::vector<Path> const& folders, Read const& read) {
  decltype(read(Path())) least;
  for (auto const& folder : folders) {
    if (auto const value = read(folder); value && (!least || *value < *least)) least = value;
  }
  return least;
}

}  // namespace

ControlGroup::ControlGroup(Path const& root)
    : cpu_folders_(group_folders(root, "cpu")), memory_folders_(group_folders(root, "memory")) {}

std::optional<double> ControlGroup::cpu_quota() const { return tightest(cpu_folders_, quota_in); }

Throttling ControlGroup::throttling() const {
  Throttling counts;
  for (auto const& folder : cpu_folders_) {
    if (!quota_in(folder)) continue;
    counts.periods = std::max(counts.periods, statistic(folder / "cpu.stat", "nr_periods"));
    counts.throttled += statistic(folder / "cpu.stat", "nr_throttled");
  }
  return counts;
}

std::optional<std::int64_t> ControlGroup::memory_limit() const {
  return tightest(memory_folders_, memory_limit_in);
}

std::optional<std::int64_t> ControlGroup::memory_room() const {
  return tightest(memory_folders_, [](Path const& folder) {
    auto room = memory_limit_in(folder);
    if (room)
      *room -=
          statistic(folder / "memory.stat", exists(folder / "memory.max") ? "anon" : "total_rss");
    return room;
  });
}

ControlGroup const& own_control_group() {
  static ControlGroup const own;
  return own;
}

std::size_t within_quota(std::size_t cpus, std::optional<double> quota) {
  return std::max<std::size_t>(1, quota && *quota < cpus ? static_cast<std::size_t>(*quota) : cpus);
}

}  // namespace benchdock::host
