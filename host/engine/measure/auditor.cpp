// The reference is never audited, since it says what is right.
#include "engine/measure/auditor.hpp"

#include <fmt/format.h>

#include <fstream>

#include "model/variants.hpp"
#include "stats/audit.hpp"
#include "stats/layouts.hpp"
#include "support/digest.hpp"

namespace benchdock::host {
namespace {

bool is_reference(Instance const& instance) {
  auto const* const impl = find_named(instance.params, "impl");
  return impl != nullptr && to_text(*impl) == "reference";
}

/// An unfair input may have native code damage its worker, so only a script's is reused.
std::string examiner_key(Instance const& instance, Job const& job, Launcher const& launcher) {
  if (launcher.script_of(instance).empty()) return {};
  return fmt::format("{}{} {} {}", script_key_prefix, name_of(case_task_of(job).purpose),
                     instance.side, instance.impl_plugin);
}

std::ptrdiff_t count_notes(Path const& folder) {
  std::error_code ignored;
  return std::distance(std::filesystem::directory_iterator(folder, ignored), {});
}

/// Returns the audited calls, set against the reported time where that is the better measure.
std::vector<AuditedCall> calls_to_judge(Samples const& samples) {
  if (!samples.is_ok() || samples.audited.empty()) return {};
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
  return calls;
}

std::optional<SkippedWork> skipped_work_of(Samples const& samples, bool is_final) {
  return find_skipped_work(calls_to_judge(samples), is_threaded(samples.totals), is_final);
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

Examination Auditor::prepare_examination(Instance const& instance, Job job, Samples& samples) {
  complete(instance, job, samples);
  auto& task = case_task_of(job);
  task.has_integer_outputs = samples.worker_result.has_integer_outputs;
  if (task.has_integer_outputs) task.hard_inputs = inputs_->hard_inputs(instance, job, *launcher_);
  task.purpose = Purpose::examining;
  auto variant = Digest().add(instance.side).add(instance.case_name).add(instance.impl_plugin);
  variant.add(variant_of({.params = instance.params, .variants = group_.variants}));
  for (auto const& [name, value] : settings_.env) variant.add(name).add(value);
  task.examination_notes = launcher_->scratch_folder() / variant.hex();
  return {instance, std::move(job), samples};
}

void Auditor::examine(Examination const& examination, Launcher& launcher) const {
  auto const& [instance, job, samples] = examination;
  auto const& notes = case_task_of(job).examination_notes;
  std::error_code ignored;  // Another shape's examination may use the folder at the same time.
  create_directory(notes, ignored);
  auto const found = run_examination(examination, launcher);
  if (!found.is_ok()) {
    // A group that starts over must find this again.
    remove_all(notes, ignored);
    create_directory(notes, ignored);
    samples.fault = found.fault;
    samples.fail(found.worker_result.status, found.worker_result.message);
    samples.worker_result.failed_audit = true;
  } else if (case_task_of(job).has_integer_outputs && !exists(notes / "ventured")) {
    auto venture = job;
    case_task_of(venture).purpose = Purpose::venturing;
    auto const key = examiner_key(instance, venture, launcher);
    auto const warnings =
        run_alone(instance, venture, key, settings_, launcher).worker_result.warnings;
    for (auto const& warning : warnings) samples.warn_once(warning);
    if (warnings.empty()) std::ofstream(notes / "ventured").close();
  }
}

/// A probe may crash honest code, and another worker then goes on with the next step. But a probe
/// that has timed out, or whose script must be loaded again, is too dear to follow.
Samples Auditor::run_examination(Examination const& examination, Launcher& launcher) const {
  auto const& [instance, job, samples] = examination;
  for (auto const& notes = case_task_of(job).examination_notes;;) {
    auto const steps = count_notes(notes);
    auto found =
        run_alone(instance, job, examiner_key(instance, job, launcher), settings_, launcher);
    if (!found.fault || found.fault->phase != name_of(Phase::probing)) return found;
    if (count_notes(notes) <= steps || found.worker_result.status == Status::timeout ||
        !launcher.script_of(instance).empty())
      return {};
  }
}

bool Auditor::suspects(Samples const& samples) {
  return skipped_work_of(samples, true).has_value();
}

bool Auditor::doubts(Samples const& samples) {
  return suspects(samples) ||
         needs_more_calls(calls_to_judge(samples), is_threaded(samples.totals));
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
