// The supervisor's part in judging a group's implementations of an op: what each worker is to
// check, the worker that examines each member, and the verdict on the cost of its calls.
#pragma once

#include "engine/measure/op_inputs.hpp"

namespace benchdock::host {

/// Says how much is checked in a group's rounds.
enum class Scrutiny {
  full,
  light  // only the answer to the timed input
};

class Auditor {
 public:
  Auditor(Group const& group, Launcher& launcher, Scrutiny scrutiny,
          std::shared_ptr<OpInputs> inputs)
      : settings_(*group.settings),
        launcher_(&launcher),
        scrutiny_(scrutiny),
        inputs_(std::move(inputs)) {}

  void move_to(Launcher& launcher) { launcher_ = &launcher; }
  void begin_round() { inputs_->begin_round(); }

  /// Adds the seeds and the inputs to a member's job, and notes the seed in its samples.
  void complete(Instance const& instance, Job& job, Samples& samples);

  /// Has the job's timed calls go through several inputs, or find out whether they should.
  void offer_inputs(Instance const& instance, Job& job, bool rotates);

  /// Has one more worker make the checks of worker/judge/examination.hpp.
  void examine(Instance const& instance, Job job, Samples& samples);

  /// Returns whether the final judgement of its calls so far would be `wrong`.
  static bool suspects(Samples const& samples);

  /// Marks the member `wrong` if its timed calls did less work than its calls on unseen inputs.
  static void judge_costs(Samples& samples, bool is_final);

 private:
  bool audits(Instance const& instance) const;

  Settings const& settings_;
  Launcher* launcher_;
  Scrutiny scrutiny_;
  std::shared_ptr<OpInputs> inputs_;
};

}  // namespace benchdock::host
