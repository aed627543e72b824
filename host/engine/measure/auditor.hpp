// The supervisor's part in judging a group's implementations of an op: secret seeds, unseen inputs,
// the worker that examines each, and the verdict on the cost of their calls.
#pragma once

#include <random>

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {

class Auditor {
 public:
  Auditor(Group const& group, Launcher& launcher) : group_(group), launcher_(&launcher) {}

  void move_to(Launcher& launcher) { launcher_ = &launcher; }

  /// Forgets the last round's inputs. Those of a side are recorded when a member first needs them.
  void begin_round();

  /// Adds the seeds and the inputs to a member's job, and notes the seed in its samples.
  void complete(Instance const& instance, Job& job, Samples& samples);

  /// Has one more worker make the checks of worker/judge/examination.hpp.
  void examine(Instance const& instance, Job job, Samples& samples);

  /// Returns whether the final judgement of its calls so far would be `wrong`.
  static bool suspects(Samples const& samples);

  /// Marks the member `wrong` if its timed calls did less work than its calls on unseen inputs.
  static void judge_costs(Samples& samples, bool is_final);

 private:
  struct SideInputs {
    std::optional<AuditTask> of_round;
    bool can_record = true;
  };

  bool audits(Instance const& instance) const;
  AuditTask const& inputs_for(Instance const& instance, Job const& job);
  /// Returns false if the case gave no input.
  bool record(Instance const& instance, Job job, Path const& file);
  Samples run_alone(Instance const& instance, Job const& job, std::string const& reuse_key);

  Group const& group_;
  Settings const& settings_ = *group_.settings;
  Launcher* launcher_;
  std::mt19937_64 seeds_;
  std::optional<ScratchFolder> folder_;
  std::map<std::size_t, SideInputs> sides_;
};

}  // namespace benchdock::host
