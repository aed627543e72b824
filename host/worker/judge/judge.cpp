// docs/reference/candidates.md lists the checks, and what each is for.
#include "worker/judge/judge.hpp"

#include "support/machine.hpp"
#include "support/units.hpp"
#include "worker/judge/elements.hpp"
#include "worker/judge/examination.hpp"
#include "worker/judge/unseen_inputs.hpp"
#include "worker/judge/value_file.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/peak_memory.hpp"

namespace benchdock::host {

bool Judge::has_room_to_copy(bd_call const& call) const {
  constexpr std::int64_t copies = 4;
  auto const bytes = static_cast<std::int64_t>(bytes_in(call.arguments().raw()));
  return task_.memory_limit == 0 || peak_memory() + copies * bytes < task_.memory_limit;
}

bool Judge::may_rotate(bd_call const& call) const {
  return call.is_own() && call.device() == nullptr && !knows_impl_ && !keeps_one_input_;
}

bool Judge::serve_purpose(bd_call& call) {
  if (task_.purpose == Purpose::collecting && call.is_own()) {
    if (may_rotate(call)) collect_(call);
    return true;
  }
  if (task_.purpose == Purpose::measuring || !audits(call)) return false;
  channel_.enter(task_.purpose == Purpose::recording ? Phase::checking : Phase::probing);
  if (task_.purpose == Purpose::examining) {
    if (has_room_to_copy(call)) examine(call, task_, channel_);
  } else if (task_.purpose == Purpose::venturing) {
    if (has_room_to_copy(call)) warning_ = venture(call, task_).value_or("");
  } else if (!knows_impl_ && can_copy_arguments(call)) {
    save_value(task_.audit.value().unseen_inputs.at(0), call.arguments().raw());
  }
  return true;
}

void Judge::try_trials(bd_call* like, Moment moment) {
  if (!task_.runs_trials) return;
  auto const& op = like != nullptr ? like->op().name : op_;
  auto const& impl = like != nullptr ? like->impl().name : call_defaults().impl;
  if (run_trials(op, impl, like, task_, channel_, moment) == 0 &&
      (like == nullptr || like->is_own()))
    throw Error(BD_SKIPPED, "it declines every trial of " + op + ", so it cannot be checked");
}

void Judge::before_call(bd_call& call) {
  has_own_call_ = call.is_own();
  call.prepare();
  channel_.enter(Phase::checking);
  check_.emplace(call, task_);
  try_trials(&call, Moment::before_timing);
  if (!task_.rotates || !may_rotate(call)) return;
  if (rotation_.emplace(call, task_.other_inputs).inputs() == 0) return end_rotation();
  rotated_inputs_ = rotation_->inputs();
}

void Judge::after_call(bd_call& call, double loop_ns) {
  if (rotation_) {
    on_input("an input that the case made from another seed", [&] { rotation_->check_latest(); });
    end_rotation();
    call.run();
  }
  audit(call, loop_ns, [&] { check_.value().check_outputs(); });
  check_.value().check_another_run();
  try_trials(&call, Moment::after_timing);
  if (task_.other_inputs.empty() || task_.rotates || !may_rotate(call)) return;
  end_peak_memory();
  // It may decline the other inputs, which the audit has then reported.
  guarded([&] { needs_rotation_ = Rotation(call, task_.other_inputs).changes_time(); });
  call.run();
}

void Judge::before_body() {
  if (op_.empty() || has_own_call_) return;
  try_trials(nullptr, Moment::before_timing);
  if (auto* const call = only_own_call()) body_call_ = {call, call->changes()};
}

void Judge::after_body(double loop_ns) {
  if (op_.empty() || has_own_call_) return;
  // If the body sets arguments itself, their tensors may be gone by now.
  auto* const call = only_own_call();
  bool const is_known =
      call != nullptr && call->has_run() && body_call_ == std::pair(call, call->changes());
  if (is_known && serve_purpose(*call)) return;
  if (is_known) {
    audit(*call, loop_ns, [] {});
  } else if (task_.audit) {
    warning_ =
        "it was checked only on the trials, as the case times a body of its own; pass an OpCall to "
        "state.measure";
  }
  try_trials(nullptr, Moment::after_timing);
}

void Judge::audit(bd_call& call, double loop_ns, std::function<void()> const& check_loop) {
  if (!audits(call)) return check_loop();
  // This comes first. To the implementation it is one more slice, with nothing yet to warn it.
  CallCosts costs(call, loop_ns);
  check_loop();
  has_integer_outputs_ = holds_integers(call.outputs().raw());
  // The op's own author needs no reminder in each result.
  bool const is_foreign = task_.impl_plugin != plugin_of(op_);
  std::string const unchecked = "it was not checked for remembering its answer, as ";
  if (!can_copy_arguments(call) || !has_room_to_copy(call)) {
    if (is_foreign) warning_ = unchecked + "its arguments are streams, or too large to copy";
    return;
  }
  end_peak_memory();
  is_auditing_ = true;
  audited_ = try_unseen_inputs(call, costs, task_.audit.value(), channel_);
  is_auditing_ = false;
  if (audited_.empty() && is_foreign)
    warning_ = unchecked + "the case's input does not follow state.seed(), and could not be scaled";
}

void Judge::report(WorkerResult& result) const {
  result.audited = audited_;
  result.failed_audit = is_auditing_;
  result.needs_rotation = needs_rotation_;
  result.has_integer_outputs = has_integer_outputs_;
  result.inputs = rotated_inputs_;
  if (!warning_.empty()) result.warnings.push_back(warning_);
}

}  // namespace benchdock::host
