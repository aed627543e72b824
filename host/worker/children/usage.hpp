// What a child of the worker has used of the machine.
#pragma once

#include <sys/types.h>

#include <cstdint>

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
  std::int64_t threads = 0;
  std::int64_t peak_memory_bytes = 0;  // 0 once it has ended
};

/// The child may have ended, but must not have been reaped. The figures are exact unless it runs.
ChildState read_child_state(pid_t child);

}  // namespace benchdock::host
