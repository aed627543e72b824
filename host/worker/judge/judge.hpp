// Decides which checks an instance's implementation of an op gets in this worker, and when.
#pragma once

#include <atomic>

#include "worker/judge/op_check.hpp"
#include "worker/judge/rotation.hpp"

namespace benchdock::host {

/// Its functions throw Error for a failed check.
class Judge {
 public:
  /// `op` is the one whose implementations are the case's variants, or empty.
  Judge(CaseTask const& task, std::string op, SupervisorChannel& channel)
      : task_(task), op_(std::move(op)), channel_(channel) {}

  /// Says that the case has read the parameter `impl`, so its inputs may suit only one of them.
  void note_impl_read() { knows_impl_ = true; }

  /// Says that the case wants its own input timed, and no other.
  void keep_one_input() { keeps_one_input_ = true; }

  /// Does the job of a worker that does not measure, if this is the call to do it on. Returns
  /// whether it was.
  bool serve_purpose(bd_call& call);

  /// A collecting worker must say where the call's arguments go.
  void collect_with(std::function<void(bd_call const&)> collect) { collect_ = std::move(collect); }

  /// These two surround the timed loop of bd_host.measure_call. `loop_ns` is the mean of the timed
  /// calls, or 0 if there were none.
  void before_call(bd_call& call);
  void after_call(bd_call& call, double loop_ns);

  /// Between those two, returns what the timed loop goes through, or null if it has one input.
  Rotation* rotation() { return rotation_ ? &*rotation_ : nullptr; }
  /// This must come before the call goes, even after a failure.
  void end_rotation() { rotation_.reset(); }

  /// These two surround any timed loop. They check what they can for a case that has an op's
  /// implementations as its variants, but times a body of its own.
  void before_body();
  void after_body(double loop_ns);

  bool audits(bd_call const& call) const { return task_.audit && call.is_own(); }

  /// Adds what the audit found.
  void report(WorkerResult& result) const;

 private:
  bool has_room_to_copy(bd_call const& call) const;
  bool may_rotate(bd_call const& call) const;
  void try_trials(bd_call* like, Moment moment);
  /// `check_loop` judges what the timed loop left behind.
  void audit(bd_call& call, double loop_ns, std::function<void()> const& check_loop);

  CaseTask const& task_;
  std::string op_;
  SupervisorChannel& channel_;
  std::atomic<bool> knows_impl_ = false;
  std::atomic<bool> keeps_one_input_ = false;
  std::function<void(bd_call const&)> collect_;
  std::optional<Rotation> rotation_;
  std::optional<std::int64_t> rotated_inputs_;
  bool needs_rotation_ = false;
  bool has_integer_outputs_ = false;
  bool has_own_call_ = false;  // the instance's implementation goes through measure_call
  std::optional<TimedCallCheck> check_;
  std::pair<bd_call*, std::size_t> body_call_;  // with its number of changes before the loop

  std::vector<AuditedCall> audited_;
  std::string warning_;
  bool is_auditing_ = false;
};

}  // namespace benchdock::host
