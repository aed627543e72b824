// Counts an event such as instructions, in this thread and those that it starts.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

class HardwareCounter {
 public:
  /// `event` is a PERF_COUNT_HW_ constant.
  explicit HardwareCounter(std::uint64_t event);

  /// Returns 0 unless the kernel counts the event on every kind of core.
  double read() const;

 private:
  std::vector<Descriptor> counters_;
};

}  // namespace benchdock::host
