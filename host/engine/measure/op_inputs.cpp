// A new input comes from running the case with another seed, with the reference as its variant.
#include "engine/measure/op_inputs.hpp"

#include <fmt/format.h>

#include "engine/measure/session.hpp"
#include "support/digest.hpp"

namespace benchdock::host {

Samples run_alone(Instance const& instance, Job const& job, std::string const& reuse_key,
                  Settings const& settings, Launcher& launcher) {
  auto const& setup = launcher.setup(instance);
  Samples samples;
  Session session(launcher, instance, samples, reuse_key);
  // A case that times a body of its own shows its call only by running it.
  if (session.start(job, environment_for(setup, settings), setup.finder(),
                    limits_for(instance, limits_for(settings, launcher.runner()))))
    session.run_slice({.count = 1});
  session.finish();
  return samples;
}

Path OpInputs::answers(Instance const& instance) {
  if (!folder_) folder_.emplace();
  auto folder = folder_->path() / std::to_string(instance.side);
  create_directory(folder);
  return folder;
}

bool OpInputs::make(Instance const& instance, Job job, Path const& file, Launcher& launcher) const {
  auto& task = case_task_of(job);
  task.runs_trials = false;
  task.impl_plugin.clear();
  set_named<Scalar>(task.params, "impl", "reference");
  run_alone(instance, job, fmt::format("recording {}", instance.side), *settings_, launcher);
  return exists(file);
}

Path OpInputs::collect(Instance const& instance, Job job, char const* name, Launcher& launcher) {
  auto const file = answers(instance) / name;
  case_task_of(job).purpose = Purpose::collecting;
  case_task_of(job).other_inputs = file;
  return make(instance, std::move(job), file, launcher) ? file : Path();
}

Path const& OpInputs::other_inputs(Instance const& instance, Job const& job, Launcher& launcher) {
  auto& known = sides_[instance.side].other_inputs;
  return known ? *known : known.emplace(collect(instance, job, "other-inputs", launcher));
}

Path const& OpInputs::hard_inputs(Instance const& instance, Job job, Launcher& launcher) {
  auto& known = sides_[instance.side].hard_inputs;
  case_task_of(job).collects_hard_inputs = true;
  return known ? *known : known.emplace(collect(instance, std::move(job), "hard-inputs", launcher));
}

void OpInputs::begin_round() {
  for (auto& [index, side] : sides_) {
    if (side.of_round) remove_all(side.of_round->round_answers);
    side.of_round.reset();
  }
}

AuditTask const& OpInputs::unseen_inputs(Instance const& instance, Job const& job,
                                         Launcher& launcher) {
  constexpr std::size_t max_inputs = 3;
  constexpr Seconds recording_time(0.1);  // A round gets no further input after this.
  auto& side = sides_[instance.side];
  if (side.of_round) return *side.of_round;
  if (!seeds_) seeds_.emplace(Digest().add(name_).value() + case_task_of(job).check_seed);
  auto& audit = side.of_round.emplace(
      AuditTask{static_cast<std::int64_t>((*seeds_)() >> 1U), answers(instance) / "round"});
  create_directory(audit.round_answers);
  auto recording = job;
  auto& task = case_task_of(recording);
  task.purpose = Purpose::recording;
  auto const began = launcher.runner().now();
  while (side.can_record && audit.unseen_inputs.size() < max_inputs &&
         launcher.runner().now() - began < recording_time) {
    auto const file = audit.round_answers / fmt::format("input{}", audit.unseen_inputs.size());
    task.audit = {.unseen_inputs = {file}};
    // 31 bits, since a case may keep its seed in an int.
    task.seed = static_cast<std::int64_t>((*seeds_)() >> 33U);
    side.can_record = make(instance, recording, file, launcher);
    if (side.can_record) audit.unseen_inputs.push_back(file);
  }
  return audit;
}

}  // namespace benchdock::host
