// Makes every part of an input matter. Random values seldom put the element that decides an answer
// in the last few places, or at the edge of a block, which is where kernels go wrong.
#pragma once

#include "support/units.hpp"
#include "worker/judge/fair_values.hpp"
#include "worker/runtime/call.hpp"
#include "worker/runtime/clocks.hpp"

namespace benchdock::host {

/// The time is the processor's, so that a busy machine tries as much as an idle one.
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

struct Planting {
  FairValuesByArgument known;
  std::uint64_t seed = 0;
  Path answers;
  Seconds time{};  // for one input; both ends of its tensors are tried even if that takes longer
};

/// Plants deciding elements in a copy of `arguments`, which are fair for the implementation of
/// `like`. Throws Error with BD_WRONG if an answer is wrong.
void plant_deciding_elements(bd_call const& like, HeldValue const& arguments,
                             Planting const& planting);

}  // namespace benchdock::host
