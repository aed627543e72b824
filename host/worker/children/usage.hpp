// What a child of the worker has used of the machine, and what it has printed.
#pragma once

#include <sys/types.h>

#include "support/files.hpp"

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

/// A nameless temporary file that takes one of a child's output streams.
class OutputFile {
 public:
  /// Throws InputError if it cannot be made.
  OutputFile();

  int descriptor() const { return file_.get(); }
  void clear() const;
  std::string read(std::int64_t offset, std::size_t max_bytes) const;
  std::int64_t size() const;
  /// Returns its last few lines.
  std::string tail() const;

 private:
  Descriptor file_;
};

}  // namespace benchdock::host
