// Runs an implementation into poisoned outputs, and checks its results and that it left its inputs
// unchanged.
#include "worker/runtime/op_check.hpp"

#include <fmt/format.h>

#include <benchdock/random.hpp>

#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

constexpr int seeds_for_each_trial = 2;

void verify(bd_call& call) {
  require_ok(call.op().callbacks.verify(call.op().callbacks.user, &call));
}

/// Runs `check`. If it fails, adds to the message which inputs it ran on, and whether that was
/// before or after timing.
template <class Check>
void during(std::string const& inputs, Moment moment, Check const& check) {
  try {
    check();
  } catch (Error const& error) {
    if (error.status() == BD_SKIPPED) throw;
    throw Error(error.status(), fmt::format("{} (on {}, {} timing)", error.what(), inputs,
                                            moment == Moment::before_timing ? "before" : "after"));
  }
}

/// Runs and checks one trial. Returns false if the implementation declines the trial, and throws if
/// the result is wrong. If the op's check declines, that is an error, since nothing was judged.
bool passes_trial(bd_call& call) {
  auto const inputs = call.hash_arguments();
  auto const status = guarded([&] { call.run_poisoned(); });
  if (status == BD_SKIPPED) return false;
  require_ok(status);
  call.require_arguments_intact(inputs);
  auto const judged = guarded([&] { verify(call); });
  if (judged == BD_SKIPPED) raise_failure(BD_ERROR, "the op's check cannot judge this: ");
  require_ok(judged);
  return true;
}

}  // namespace

std::size_t run_trials(std::string const& op, std::string const& impl, bd_call* like,
                       std::uint64_t seed, Moment moment) {
  bd_call call(op, impl.c_str(), Elements::copy);
  auto const& callbacks = call.op().callbacks;
  Random seeds(2 * seed + static_cast<std::uint64_t>(moment));
  std::size_t passed = 0;
  for (std::int64_t index = 0;; ++index) {
    for (int repeat = 0; repeat < seeds_for_each_trial; ++repeat) {
      bd_trial const trial{sizeof trial, index, seeds(), &call, like};
      call.begin_arguments();
      auto const status = callbacks.make_trial(callbacks.user, &trial);
      if (status == BD_END) return passed;
      if (status == BD_SKIPPED) break;
      during(fmt::format("trial {}", index), moment, [&] {
        require_ok(status);
        if (call.end_arguments() && passes_trial(call)) ++passed;
      });
    }
  }
}

TimedCallCheck::TimedCallCheck(bd_call& call) : call_(call) {
  call.prepare();
  inputs_ = call.hash_arguments();
  during("the timed input", Moment::before_timing, [&] {
    call.run_poisoned();
    call.require_arguments_intact(inputs_);
    verify_if_changed();
  });
}

void TimedCallCheck::finish() {
  during("the timed input", Moment::after_timing, [&] {
    call_.require_arguments_intact(inputs_);
    verify_if_changed();
    call_.run_poisoned();
    verify_if_changed();
  });
}

void TimedCallCheck::verify_if_changed() {
  std::vector<bd_value> outputs;
  for (auto const& slot : call_.op().outputs) outputs.push_back(call_.output(slot.name));
  auto const hash = hash_contents(
      {.kind = BD_LIST, .count = std::ssize(outputs), .as = {.items = outputs.data()}});
  if (!hash || hash != outputs_) verify(call_);
  outputs_ = hash;
}

}  // namespace benchdock::host
