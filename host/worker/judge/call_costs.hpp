// Times a call on an unseen input, and separates what the processor had learnt about the repeated
// input from what the implementation had.
#pragma once

#include "model/audit.hpp"
#include "worker/runtime/call.hpp"

namespace benchdock::host {

class CallCosts {
 public:
  /// Times some more calls on the timed input. `loop_ns` is the timed loop's mean, or 0.
  CallCosts(bd_call& call, double loop_ns);

  /// `load` writes the unseen input, and may be called again. `check` is called once, straight
  /// after the first call on that input.
  AuditedCall on_unseen_input(std::function<void()> const& load,
                              std::function<void()> const& check);

 private:
  double time_one();
  /// Returns the mean of the calls that fill about this time, but of two at least unless they are
  /// long.
  double time_many(double total_ns);

  bd_call& call_;
  double timed_ns_;
};

}  // namespace benchdock::host
