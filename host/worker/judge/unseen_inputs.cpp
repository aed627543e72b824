// An unseen input is copied over the timed one, and the outputs keep what they held, so only the
// elements tell the two apart. Code that notices them and only then does the work shows in the
// cost.
#include "worker/judge/unseen_inputs.hpp"

#include <benchdock/random.hpp>

#include "worker/judge/answers.hpp"
#include "worker/judge/elements.hpp"
#include "worker/judge/input_swapper.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/judge/value_file.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// Judges the outputs that the call has just left.
void check_unseen_call(bd_call& call, HeldValue const& input, Path const& answers) {
  auto const on_return = hash_contents(call.outputs().raw());
  if (!have_equal_contents(call.arguments().raw(), input.raw()))
    throw Error(BD_WRONG, "it changed its input");
  verify(call, answers);
  if (hash_contents(call.outputs().raw()) != on_return)
    throw Error(BD_WRONG, "its output changed after the call had returned");
}

}  // namespace

bool can_copy_arguments(bd_call const& call) {
  auto const arguments = call.arguments();
  std::size_t tensors = 0;
  for_each_tensor(arguments.raw(), [&](AnyTensor const&) { ++tensors; });
  return bytes_in(arguments.raw()) <= max_copied_bytes && tensors <= max_copied_tensors &&
         is_plain_data(arguments.raw());
}

std::vector<AuditedCall> try_unseen_inputs(bd_call& call, CallCosts& costs, AuditTask const& task,
                                           SupervisorChannel& channel) {
  std::vector<AuditedCall> audited;
  {
    auto const timed_outputs = hash_contents(call.outputs().raw());
    InputSwapper swapper(call);
    auto const is_new = [&](HeldValue const& input) {
      return !have_equal_contents(input.raw(), swapper.timed_input().raw());
    };
    auto const try_input = [&](HeldValue const& input) {
      channel.enter(Phase::checking);  // This restarts the timeout.
      audited.push_back(
          costs.on_unseen_input([&] { swapper.load(input); },
                                [&] { check_unseen_call(call, input, task.round_answers); }));
      swapper.load(swapper.timed_input());
    };
    Random random(task.seed);
    for (std::size_t i = 0; i < std::max<std::size_t>(task.unseen_inputs.size(), 1); ++i) {
      auto const recorded =
          i < task.unseen_inputs.size() ? load_value(task.unseen_inputs[i]) : std::nullopt;
      if (recorded && is_new(*recorded)) {
        on_input("an input that it had not seen, after timing", [&] { try_input(*recorded); });
        continue;
      }
      // One positive factor for all the reals keeps their signs, their order and any symmetry.
      auto const scaled = with_reals_scaled(swapper.timed_input(), random.uniform(0.5, 0.95));
      if (!is_new(scaled) || !is_valid_input(call.op(), scaled)) break;
      // Scaling may break a rule that the op does not state, such as that weights sum to 1. So of
      // all failures, only the previous answer, unchanged, is held against the implementation.
      auto const status = guarded([&] { try_input(scaled); });
      if (status == BD_OK) continue;
      if (status != BD_WRONG || !call.has_run() ||
          hash_contents(call.outputs().raw()) != timed_outputs)
        break;
      throw Error(BD_WRONG, std::string("it gave its previous answer again: ") + last_failure() +
                                " (on the timed input with its reals scaled, as the case's input "
                                "does not follow state.seed())");
    }
  }
  call.run();
  return audited;
}

}  // namespace benchdock::host
