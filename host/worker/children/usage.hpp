// What a child of the worker has used of the machine.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <set>

namespace benchdock::host {

/// Running totals, or the difference of two.
struct ChildUsage {
  double main_cpu_ns = 0;   // of the main thread
  double other_cpu_ns = 0;  // of the other threads
  double run_queue_ns = 0;  // this and the next two are the main thread's
  double sleeps = 0;        // being stopped counts as one
  double preemptions = 0;

  ChildUsage& operator+=(ChildUsage const& more);
  ChildUsage operator-(ChildUsage const& earlier) const;
};

struct ChildState {
  ChildUsage usage;
  bool has_helpers = false;  // other threads or processes, even if they are idle
  bool shows_sleep = false;  // the kernel tells sleeping from waiting for a CPU; gVisor does not
  std::int64_t peak_memory_bytes = 0;  // 0 once it has ended
};

/// The child may have ended, but must not have been reaped. The figures are exact unless it runs.
ChildState read_child_state(pid_t child);

/// Follows the members of one process group.
class GroupCensus {
 public:
  /// Returns whether the group has a process or a thread besides its leader.
  bool has_others(pid_t leader);

 private:
  pid_t newest_ = 0;  // the ids up to this one have been looked at
  std::set<pid_t> others_;
};

}  // namespace benchdock::host
