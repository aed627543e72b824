// Checks, in the midst of the timed loop, that a call writes its outputs before it returns.
#pragma once

#include <benchdock/random.hpp>

#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// Before a few of the calls, one element of the outputs is spoiled; afterwards it must be whole.
/// That takes a few nanoseconds and both are chosen at random, so nothing marks a checked call.
class SpotCheck {
 public:
  /// The call must have run. Only outputs that are written in place, on the CPU, are checked.
  SpotCheck(bd_call& call, std::uint64_t seed);

  /// Runs the call `count` times. `set_clock` stops and restarts the clock around the slow steps
  /// that follow if an element stays spoiled. Throws Error with BD_WRONG if the op's rule needs
  /// that element.
  void run(std::int64_t count, std::function<void(bool)> const& set_clock);

  /// These are for a caller that has a loop of its own, of `count` calls. The first draws whether
  /// the next call is one to check, and the second makes such a call.
  bool is_due(std::int64_t count) { return draw(count) < checks_in_a_slice; }
  void run_checked(std::function<void(bool)> const& set_clock);

 private:
  static constexpr std::int64_t checks_in_a_slice = 8;

  struct Spot {
    bd_tensor const* tensor;
    void* data;
    std::size_t elements;
    std::size_t element_bytes;
  };

  /// Returns a number below `bound`.
  std::uint64_t draw(std::uint64_t bound);

  bd_call& call_;
  Random random_;
  std::vector<Spot> spots_;
  int pardons_left_ = 3;
};

}  // namespace benchdock::host
