// The likeliest to crash comes last, so that the least is lost.
#include "worker/judge/examination.hpp"

#include <fmt/format.h>

#include "support/units.hpp"
#include "worker/judge/fences.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/judge/other_values.hpp"
#include "worker/judge/unseen_inputs.hpp"

namespace benchdock::host {
namespace {

/// Calls `visit` with a name and the arguments of each trial that can be copied.
void for_each_trial_input(
    bd_call& timed, std::uint64_t seed,
    std::function<void(std::string const& name, HeldValue const& arguments)> const& visit) {
  bd_call holder(timed.op().name, "reference", Elements::copy);
  Random seeds(seed);
  for (std::int64_t index = 0;; ++index) {
    auto const made = make_trial(holder, index, seeds(), &timed);
    if (!made) return;
    if (*made && can_copy_arguments(holder))
      visit(describe_trial(index, holder), holder.arguments());
  }
}

}  // namespace

void examine(bd_call& timed, CaseTask const& task, SupervisorChannel& channel) {
  bool const is_copyable = can_copy_arguments(timed);
  bool has_fair_values = false;
  auto const run_fenced = [&](Phase phase, Fence fence, std::size_t alignment) {
    auto const run = [&](std::string const& name, HeldValue const& arguments) {
      channel.enter(phase);
      on_input(name, [&] { run_between_fences(timed, arguments, fence, alignment); });
    };
    for_each_trial_input(timed, task.check_seed, [&](auto const& name, auto const& arguments) {
      has_fair_values =
          has_fair_values || are_alike(arguments.raw(), timed.arguments().raw(), Likeness::shapes);
      run(name, arguments);
    });
    if (is_copyable) run("the timed input", timed.arguments());
  };
  run_fenced(Phase::checking, Fence::before, 64);
  run_fenced(Phase::checking, Fence::after, 64);

  if (is_copyable) {
    OtherValues others(timed, task.check_seed, task.audit.value().answers);
    channel.enter(Phase::probing);
    on_input("the timed input with one element changed", [&] { others.try_one_change(); });
    // If the op's author has given values for the timed shapes, no others are guessed at.
    constexpr Seconds max_time(5);
    for_each_trial_input(
        timed, task.check_seed,
        [&, end = Clock::now() + max_time](auto const& name, auto const& arguments) {
          if (has_fair_values || Clock::now() > end) return;
          channel.enter(Phase::probing);
          on_input("the timed shape with the values of " + name,
                   [&] { others.try_values_of(arguments); });
        });
  }
  if (timed.device() == nullptr) run_fenced(Phase::probing, Fence::after, 1);
}

}  // namespace benchdock::host
