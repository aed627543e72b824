// Checks an implementation by its op's own rule, so that a wrong answer never gets a time. A failed
// check throws Error with BD_WRONG.
#pragma once

#include "worker/runtime/call.hpp"

namespace benchdock::host {

enum class Moment { before_timing, after_timing };

/// Runs each of the op's trials with two seeds, and returns the number of runs that the
/// implementation did not decline. `like` is the timed call, for trials to imitate, or null.
std::size_t run_trials(std::string const& op, std::string const& impl, bd_call* like,
                       std::uint64_t seed, Moment moment);

/// Checks the call that is being timed, on its own arguments, before and after the timed loop.
class TimedCallCheck {
 public:
  /// Runs the check that comes before timing.
  explicit TimedCallCheck(bd_call& call);

  /// Checks the outputs that the timed loop left behind, and then one more run into poisoned
  /// outputs.
  void finish();

 private:
  /// Runs the op's check, unless the outputs equal the last ones that passed it.
  void verify_if_changed();

  bd_call& call_;
  std::vector<std::size_t> inputs_;
  std::optional<std::size_t> outputs_;
};

}  // namespace benchdock::host
