// Bounds a check by the processor's time, so that a busy machine tries as much as an idle one.
#pragma once

#include "support/units.hpp"
#include "worker/runtime/clocks.hpp"

namespace benchdock::host {

class CpuAllowance {
 public:
  explicit CpuAllowance(Seconds time)
      : end_(cpu_time() + time), latest_(time_after(Clock::now(), patience * time)) {}

  bool is_spent() const { return cpu_time() >= end_ || Clock::now() >= latest_; }

 private:
  static constexpr int patience = 10;
  static Nanoseconds cpu_time() { return Nanoseconds(clock_ns(CLOCK_PROCESS_CPUTIME_ID)); }

  Nanoseconds end_;
  Clock::time_point latest_;
};

}  // namespace benchdock::host
