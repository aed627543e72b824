// The limits that a container or a batch system has set on this process, by cgroup v1 or v2.
#pragma once

#include <optional>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// Counts of the scheduler's periods, usually of 100 ms.
struct Throttling {
  std::int64_t periods = 0;
  std::int64_t throttled = 0;  // those in which the quota ran out
};

/// Each limit is the tightest of this process's group and the groups above it.
class ControlGroup {
 public:
  /// `root` stands for "/", which lets tests make up a machine.
  explicit ControlGroup(Path const& root = "/");

  /// Returns how many CPUs' worth of time may be used.
  std::optional<double> cpu_quota() const;
  Throttling throttling() const;

  std::optional<std::int64_t> memory_limit() const;
  /// Returns how many more bytes may be used. The page cache counts as free, as it can be dropped.
  std::optional<std::int64_t> memory_room() const;

 private:
  // The folders of the group and of each above it that can be seen.
  std::vector<Path> cpu_folders_;
  std::vector<Path> memory_folders_;
};

ControlGroup const& own_control_group();

/// Returns how many of `cpus` threads can run at once without being throttled, and at least 1.
std::size_t within_quota(std::size_t cpus, std::optional<double> quota);

}  // namespace benchdock::host
