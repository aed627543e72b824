// Checks an implementation by its op's own rule, so that a wrong answer never gets a time. A failed
// check throws Error with BD_WRONG.
#pragma once

#include "protocol/channel.hpp"
#include "worker/runtime/call.hpp"

namespace benchdock::host {

enum class Moment { before_timing, after_timing };

/// Runs `check`. If it fails or declines, adds to the message which input it ran on.
void on_input(std::string const& input, std::function<void()> const& check);

/// Returns whether the op's `validate` accepts a list of arguments.
bool is_valid_input(Op const& op, HeldValue const& arguments);

/// Sets the call's arguments to those of a trial. Returns whether the trial has any, or nothing if
/// the index is past the last. `like` is the timed call, for the trial to imitate, or null.
std::optional<bool> make_trial(bd_call& call, std::int64_t index, std::uint64_t seed,
                               bd_call* like);

/// Runs each of the op's trials with two seeds, and returns the number of runs that the
/// implementation did not decline. The instance's own implementation is skipped if it declines one
/// that differs from `like` only in its elements.
std::size_t run_trials(std::string const& op, std::string const& impl, bd_call* like,
                       CaseTask const& task, SupervisorChannel& channel, Moment moment);

/// Checks the call that is being timed, on its own arguments, before and after the timed loop.
class TimedCallCheck {
 public:
  /// Runs the check that comes before timing.
  TimedCallCheck(bd_call& call, CaseTask const& task);

  /// These come after timing. One judges the outputs as they are, and the other runs the call once
  /// more, into poisoned outputs.
  void check_outputs();
  void check_another_run();

 private:
  /// Runs the op's check, unless the outputs equal the last ones that passed it.
  void verify_if_changed();

  bd_call& call_;
  Path answers_;
  std::vector<std::size_t> inputs_;
  std::optional<std::size_t> outputs_;
};

}  // namespace benchdock::host
