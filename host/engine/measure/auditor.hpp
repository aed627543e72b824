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

/// A member's job of making the checks of worker/judge/examination.hpp.
struct Examination {
  Instance const& instance;
  Job job;
  Samples& samples;
};

class Auditor {
 public:
  Auditor(Group const& group, Launcher& launcher, Scrutiny scrutiny,
          std::shared_ptr<OpInputs> inputs)
      : group_(group), launcher_(&launcher), scrutiny_(scrutiny), inputs_(std::move(inputs)) {}

  void move_to(Launcher& launcher) { launcher_ = &launcher; }
  void begin_round() { inputs_->begin_round(); }

  /// Adds the seeds and the inputs to a member's job, and notes the seed in its samples.
  void complete(Instance const& instance, Job& job, Samples& samples);

  /// Has the job's timed calls go through several inputs, or find out whether they should.
  void offer_inputs(Instance const& instance, Job& job, bool rotates);

  bool audits(Instance const& instance) const;

  /// `job` is one that would measure the instance.
  Examination prepare_examination(Instance const& instance, Job job, Samples& samples);
  /// Runs it in a worker of its own. Several threads may do so at once, each with its launcher.
  void examine(Examination const& examination, Launcher& launcher) const;

  /// Returns whether the final judgement of its calls so far would be `wrong`.
  static bool suspects(Samples const& samples);

  /// Returns whether it is a suspect, or has had too few calls to be cleared.
  static bool doubts(Samples const& samples);

  /// Marks the member `wrong` if its timed calls did less work than its calls on unseen inputs.
  static void judge_costs(Samples& samples, bool is_final);

 private:
  Samples run_examination(Examination const& examination, Launcher& launcher) const;

  Group const& group_;
  Settings const& settings_ = *group_.settings;
  Launcher* launcher_;
  Scrutiny scrutiny_;
  std::shared_ptr<OpInputs> inputs_;
};

}  // namespace benchdock::host
