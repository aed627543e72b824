// No time for a wrong answer: checks an implementation by its op's own rule. A failed check
// throws Error with BD_WRONG.
#pragma once

#include "worker/runtime/call.hpp"

namespace benchdock::host {

enum class Moment { before_timing, after_timing };

/// Runs the op's trials, each on two seeds. `like` may be null. Returns how many it did not
/// decline.
std::size_t run_trials(std::string const& op, std::string const& impl, bd_call* like,
                       std::uint64_t seed, Moment moment);

/// Judges the very call that is timed.
class TimedCallCheck {
 public:
  /// The check before timing.
  explicit TimedCallCheck(bd_call& call);

  /// Judges what the timed loop left behind, and then a run into poison.
  void finish();

 private:
  /// Outputs that equal those already judged need no second judging.
  void verify_if_changed();

  bd_call& call_;
  std::vector<std::size_t> inputs_;
  std::optional<std::size_t> outputs_;
};

}  // namespace benchdock::host
