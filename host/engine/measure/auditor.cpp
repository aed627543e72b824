// Only the case knows what a valid input is. So an unseen one comes from running the case with
// another seed, in a worker that has loaded no candidate. All members of a round get the same ones.
#include "engine/measure/auditor.hpp"

#include <fmt/format.h>

#include "engine/measure/session.hpp"
#include "stats/audit.hpp"
#include "stats/layouts.hpp"
#include "support/digest.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t max_unseen_inputs = 3;
/// A round gets no further input once recording has taken this long.
constexpr Seconds recording_time(0.1);

/// Only a plugin's case can have an implementation to audit.
auto& case_task_of(auto& job) { return std::get<CaseTask>(job.task.value()); }

bool is_reference(Instance const& instance) {
  auto const* const impl = find_named(instance.params, "impl");
  return impl != nullptr && to_text(*impl) == "reference";
}

std::optional<SkippedWork> skipped_work_of(Samples const& samples, bool is_final) {
  if (!samples.is_ok() || samples.audited.empty()) return std::nullopt;
  // The reported time leaves out stalls and unlucky workers, so work could hide in those.
  auto calls = samples.audited;
  if (samples.clock == ClockKind::wall && samples.totals.pauses == 0 && samples.slices > 0) {
    auto const reported = estimate_time(samples.series, samples.layouts.count).value;
    for (auto& call : calls) call.timed_ns = std::min(call.timed_ns, max_audit_drift * reported);
  }
  return find_skipped_work(calls, is_threaded(samples.totals), is_final);
}

}  // namespace

bool Auditor::audits(Instance const& instance) const {
  return settings_.audit && !instance.impl_plugin.empty() && !is_reference(instance);
}

void Auditor::begin_round() {
  for (auto& [side, inputs] : sides_) {
    if (inputs.of_round) remove_all(inputs.of_round->round_answers);
    inputs.of_round.reset();
  }
}

void Auditor::complete(Instance const& instance, Job& job, Samples& samples) {
  if (instance.impl_plugin.empty()) return;
  auto& task = case_task_of(job);
  samples.check_seed = task.check_seed = launcher_->check_seed(settings_);
  if (audits(instance)) task.audit = inputs_for(instance, job);
}

AuditTask const& Auditor::inputs_for(Instance const& instance, Job const& job) {
  auto& side = sides_[instance.side];
  if (side.of_round) return *side.of_round;
  if (!folder_) {
    folder_.emplace();
    seeds_.seed(Digest().add(group_.name).value() + case_task_of(job).check_seed);
  }
  auto const folder = folder_->path() / std::to_string(instance.side);
  auto& task = side.of_round.emplace(
      AuditTask{static_cast<std::int64_t>(seeds_() >> 1U), folder, folder / "round"});
  create_directories(task.round_answers);
  auto const began = launcher_->runner().now();
  while (side.can_record && task.unseen_inputs.size() < max_unseen_inputs &&
         launcher_->runner().now() - began < recording_time) {
    auto const file = task.round_answers / fmt::format("input{}", task.unseen_inputs.size());
    side.can_record = record(instance, job, file);
    if (side.can_record) task.unseen_inputs.push_back(file);
  }
  return task;
}

bool Auditor::record(Instance const& instance, Job job, Path const& file) {
  auto& task = case_task_of(job);
  task.purpose = Purpose::recording;
  task.runs_trials = false;
  task.audit = {.unseen_inputs = {file}};
  // 31 bits, since a case may keep its seed in an int.
  task.seed = static_cast<std::int64_t>(seeds_() >> 33U);
  task.impl_plugin.clear();
  set_named<Scalar>(task.params, "impl", "reference");
  run_alone(instance, job, fmt::format("recording {}", instance.side));
  return exists(file);
}

Samples Auditor::run_alone(Instance const& instance, Job const& job, std::string const& reuse_key) {
  auto const& setup = launcher_->setup(instance);
  Samples samples;
  Session session(*launcher_, instance, samples, reuse_key);
  // A case that times a body of its own shows its call only by running it.
  if (session.start(job, environment_for(setup, settings_), setup.finder(),
                    limits_for(instance, limits_for(settings_, launcher_->runner()))))
    session.run_slice({.count = 1});
  session.finish();
  return samples;
}

void Auditor::examine(Instance const& instance, Job job, Samples& samples) {
  if (!samples.is_ok() || !audits(instance)) return;
  complete(instance, job, samples);
  case_task_of(job).purpose = Purpose::examining;
  auto const found =
      run_alone(instance, job,
                fmt::format("{}examining {} {}",
                            launcher_->script_of(instance).empty() ? "" : script_key_prefix,
                            instance.side, instance.impl_plugin));
  if (found.is_ok() || (found.fault && found.fault->phase == name_of(Phase::probing))) return;
  samples.fault = found.fault;
  samples.fail(found.worker_result.status, found.worker_result.message);
  samples.worker_result.failed_audit = true;
}

bool Auditor::suspects(Samples const& samples) {
  return skipped_work_of(samples, true).has_value();
}

void Auditor::judge_costs(Samples& samples, bool is_final) {
  auto const skipped = skipped_work_of(samples, is_final);
  if (!skipped) return;
  samples.fail(Status::wrong,
               fmt::format("its timed calls did not do all the work: a call takes {} on a repeated "
                           "input, and {} on one that it has not seen",
                           format_time(Nanoseconds(skipped->repeated_ns)),
                           format_time(Nanoseconds(skipped->unseen_ns))));
  samples.worker_result.failed_audit = true;
}

}  // namespace benchdock::host
