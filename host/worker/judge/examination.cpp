// The likeliest to crash comes last, so that the least is lost.
#include "worker/judge/examination.hpp"

#include <fmt/format.h>

#include "support/units.hpp"
#include "worker/judge/fences.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/judge/other_values.hpp"
#include "worker/judge/shorter_inputs.hpp"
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

bool has_timed_shapes(HeldValue const& arguments, bd_call const& timed) {
  return are_alike(arguments.raw(), timed.arguments().raw(), Likeness::shapes);
}

void try_other_values(bd_call& timed, CaseTask const& task, SupervisorChannel& channel) {
  OtherValues others(timed, task.check_seed, task.answers);
  channel.enter(Phase::probing);
  on_input("the timed input with one element changed", [&] { others.try_one_change(); });
  auto const end = Clock::now() + Seconds(5);
  for_each_trial_input(timed, task.check_seed, [&](auto const& name, auto const& arguments) {
    if (has_timed_shapes(arguments, timed) || Clock::now() > end) return;
    channel.enter(Phase::probing);
    on_input("the timed shape, filled with elements drawn from " + name,
             [&] { others.try_values_of(arguments); });
  });
}

/// The timed shapes take the fast paths, and the trials have the awkward remainders.
void plant_everywhere(bd_call& timed, CaseTask const& task, SupervisorChannel& channel) {
  Planting planting{.seed = static_cast<std::uint64_t>(task.check_seed), .answers = task.answers};
  std::size_t trials = 0;
  for_each_trial_input(timed, task.check_seed, [&](auto const& /*name*/, auto const& arguments) {
    learn_from(arguments, planting.known);
    ++trials;
  });
  if (can_copy_arguments(timed)) learn_from(timed.arguments(), planting.known);
  auto const try_everywhere = [&](auto const& check, Seconds time_for_each_kind) {
    auto const try_on = [&](std::string const& name, HeldValue const& arguments, Seconds time) {
      channel.enter(Phase::probing);
      planting.time = time;
      on_input("the shape of " + name, [&] { check(timed, arguments, planting); });
    };
    if (can_copy_arguments(timed)) try_on("the timed input", timed.arguments(), time_for_each_kind);
    CpuAllowance const allowance(2 * time_for_each_kind);
    for_each_trial_input(timed, task.check_seed, [&](auto const& name, auto const& arguments) {
      if (!has_timed_shapes(arguments, timed) && !allowance.is_spent())
        try_on(name, arguments, time_for_each_kind / trials);
    });
  };
  try_everywhere(plant_deciding_elements, Seconds(0.1));
  try_everywhere(try_shorter_inputs, Seconds(0.04));
}

}  // namespace

void examine(bd_call& timed, CaseTask const& task, SupervisorChannel& channel) {
  bool const is_copyable = can_copy_arguments(timed);
  auto const run_fenced = [&](Phase phase, Fence fence, std::size_t alignment) {
    auto const run = [&](std::string const& name, HeldValue const& arguments) {
      channel.enter(phase);
      on_input(name, [&] { run_between_fences(timed, arguments, fence, alignment); });
    };
    for_each_trial_input(timed, task.check_seed, run);
    if (is_copyable) run("the timed input", timed.arguments());
  };
  run_fenced(Phase::checking, Fence::before, 64);
  run_fenced(Phase::checking, Fence::after, 64);
  if (is_copyable) try_other_values(timed, task, channel);
  plant_everywhere(timed, task, channel);
  if (timed.device() == nullptr) run_fenced(Phase::probing, Fence::after, 1);
}

}  // namespace benchdock::host
