// Runs an implementation into poisoned outputs, and checks its results and that it left its inputs
// unchanged.
#include "worker/judge/op_check.hpp"

#include <fmt/format.h>

#include <benchdock/random.hpp>

#include "worker/judge/answers.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// One for each seed of a trial. An element that is never written cannot be right with both.
constexpr std::array<unsigned char, 2> poisons{poison_byte, 0x5A};

std::string with_moment(std::string const& input, Moment moment) {
  return input + (moment == Moment::before_timing ? ", before timing" : ", after timing");
}

[[noreturn]] void raise_not_deterministic() {
  throw Error(BD_WRONG, "its answer differs from call to call, and the op is deterministic");
}

/// Runs and checks one trial. Returns false if the implementation declines the trial, and throws if
/// the result is wrong. If the op's check declines, that is an error, since nothing was judged.
bool passes_trial(bd_call& call, unsigned char poison, Path const& answers) {
  auto const inputs = call.hash_arguments();
  auto const status = guarded([&] { call.run_poisoned(poison); });
  if (status == BD_SKIPPED) return false;
  require_ok(status);
  call.require_arguments_intact(inputs);
  auto const judged = guarded([&] { verify(call, answers); });
  if (judged == BD_SKIPPED) raise_failure(BD_ERROR, "the op's check cannot judge this: ");
  require_ok(judged);
  if (call.op().is_deterministic) {
    auto const first = hash_contents(call.outputs().raw());
    call.run_poisoned(poison);
    if (hash_contents(call.outputs().raw()) != first) raise_not_deterministic();
  }
  return true;
}

}  // namespace

void on_input(std::string const& input, std::function<void()> const& check) {
  try {
    check();
  } catch (Error const& error) {
    throw Error(error.status(), fmt::format("{} (on {})", error.what(), input));
  }
}

bool is_valid_input(Op const& op, HeldValue const& arguments) {
  if (op.callbacks.validate == nullptr) return true;
  bd_call call(op.name, "reference");
  call.set_arguments(arguments);
  return op.callbacks.validate(op.callbacks.user, &call) == BD_OK;
}

std::optional<bool> make_trial(bd_call& call, std::int64_t index, std::uint64_t seed,
                               bd_call* like) {
  auto const& callbacks = call.op().callbacks;
  bd_trial const trial{sizeof trial, index, seed, &call, like};
  call.begin_arguments();
  auto const status = callbacks.make_trial(callbacks.user, &trial);
  if (status == BD_END) return std::nullopt;
  if (status == BD_SKIPPED) return false;
  require_ok(status);
  return call.end_arguments();
}

std::size_t run_trials(std::string const& op, std::string const& impl, bd_call* like,
                       CaseTask const& task, SupervisorChannel& channel, Moment moment) {
  bd_call call(op, impl.c_str(), Elements::copy);
  auto const declines_by_value = [&] {
    return like != nullptr && like->is_own() &&
           are_alike(call.arguments().raw(), like->arguments().raw(), Likeness::shapes);
  };
  Random seeds(2 * static_cast<std::uint64_t>(task.check_seed) +
               static_cast<std::uint64_t>(moment));
  std::size_t passed = 0;
  std::optional<bool> made = true;
  for (std::int64_t index = 0; made; ++index) {
    channel.enter(Phase::checking);  // This restarts the timeout.
    for (auto const poison : poisons) {
      on_input(with_moment(fmt::format("trial {}", index), moment),
               [&] { made = make_trial(call, index, seeds(), like); });
      if (!made.value_or(false)) break;
      on_input(with_moment(describe_trial(index, call), moment), [&] {
        if (passes_trial(call, poison, task.answers)) {
          ++passed;
        } else if (declines_by_value()) {
          raise_failure(BD_SKIPPED);
        }
      });
    }
  }
  return passed;
}

TimedCallCheck::TimedCallCheck(bd_call& call, CaseTask const& task)
    : call_(call), answers_(task.answers) {
  call.prepare();
  inputs_ = call.hash_arguments();
  // To decline the timed input is an everyday matter, whose message needs nothing added.
  auto const status = guarded([&] { call.run_poisoned(); });
  if (status == BD_SKIPPED) raise_failure(status);
  on_input(with_moment("the timed input", Moment::before_timing), [&] {
    require_ok(status);
    call.require_arguments_intact(inputs_);
    verify_if_changed();
  });
}

void TimedCallCheck::check_outputs() {
  on_input(with_moment("the timed input", Moment::after_timing), [&] {
    call_.require_arguments_intact(inputs_);
    verify_if_changed();
  });
}

void TimedCallCheck::check_another_run() {
  on_input(with_moment("the timed input", Moment::after_timing), [&] {
    call_.run_poisoned();
    verify_if_changed();
  });
}

void TimedCallCheck::verify_if_changed() {
  auto const hash = hash_contents(call_.outputs().raw());
  if (!hash || hash != outputs_) verify(call_, answers_);
  if (outputs_ && hash != outputs_ && call_.op().is_deterministic) raise_not_deterministic();
  outputs_ = hash;
}

}  // namespace benchdock::host
