// The reference is never audited, since it says what is right.
#include "engine/measure/auditor.hpp"

#include <fmt/format.h>

#include "stats/audit.hpp"
#include "stats/layouts.hpp"

namespace benchdock::host {
namespace {

bool is_reference(Instance const& instance) {
  auto const* const impl = find_named(instance.params, "impl");
  return impl != nullptr && to_text(*impl) == "reference";
}

std::optional<SkippedWork> skipped_work_of(Samples const& samples, bool is_final) {
  if (!samples.is_ok() || samples.audited.empty()) return std::nullopt;
  auto calls = samples.audited;
  bool const has_time = samples.clock == ClockKind::wall && samples.slices > 0;
  auto const reported = has_time ? estimate_time(samples.series, samples.layouts.count).value : 0;
  for (auto& call : calls) {
    // The reported time leaves out stalls and unlucky workers, so work could hide in those.
    if (has_time && samples.totals.pauses == 0)
      call.timed_ns = std::min(call.timed_ns, max_audit_drift * reported);
    // Only one core is made to forget, so threads gain more from a repeated input than is allowed
    // for. But that gain is not in a time from rotated inputs.
    if (samples.worker_result.inputs && is_threaded(samples.totals)) {
      call.repeated_ns = std::max(call.repeated_ns, reported);
      call.timed_ns = std::max(call.timed_ns, reported);
    }
  }
  return find_skipped_work(calls, is_threaded(samples.totals), is_final);
}

}  // namespace

bool Auditor::audits(Instance const& instance) const {
  return settings_.audit && scrutiny_ == Scrutiny::full && !instance.impl_plugin.empty() &&
         !is_reference(instance);
}

void Auditor::complete(Instance const& instance, Job& job, Samples& samples) {
  if (instance.impl_plugin.empty()) return;
  auto& task = case_task_of(job);
  samples.check_seed = task.check_seed = launcher_->check_seed(settings_);
  if (audits(instance)) task.audit = inputs_->unseen_inputs(instance, job, *launcher_);
  if (settings_.audit) task.answers = inputs_->answers(instance);
  task.runs_trials = task.runs_trials && scrutiny_ == Scrutiny::full;
}

void Auditor::offer_inputs(Instance const& instance, Job& job, bool rotates) {
  if (instance.impl_plugin.empty() || !settings_.audit) return;
  case_task_of(job).other_inputs = inputs_->other_inputs(instance, job, *launcher_);
  case_task_of(job).rotates = rotates;
}

void Auditor::examine(Instance const& instance, Job job, Samples& samples) {
  if (!samples.is_ok() || !audits(instance)) return;
  complete(instance, job, samples);
  case_task_of(job).purpose = Purpose::examining;
  auto const found =
      run_alone(instance, job,
                fmt::format("{}examining {} {}",
                            launcher_->script_of(instance).empty() ? "" : script_key_prefix,
                            instance.side, instance.impl_plugin),
                settings_, *launcher_);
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
