// The examination is a list of steps, each of which is noted in a file before it begins. So a
// worker that follows a crash goes on with the next step, and one at another shape leaves out the
// trials.
#include "worker/judge/examination.hpp"

#include <fstream>

#include "support/digest.hpp"
#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/far_inputs.hpp"
#include "worker/judge/fences.hpp"
#include "worker/judge/hard_inputs.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/judge/other_numbers.hpp"
#include "worker/judge/other_values.hpp"
#include "worker/judge/planting.hpp"
#include "worker/judge/shorter_inputs.hpp"
#include "worker/judge/value_file.hpp"
#include "worker/judge/watchdog.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

std::size_t bytes_of_all(std::span<FairInput const> inputs) {
  std::size_t bytes = 0;
  for (auto const& input : inputs) bytes += bytes_in(input.arguments.raw());
  return bytes;
}

class Examiner {
 public:
  Examiner(bd_call& timed, CaseTask const& task, SupervisorChannel& channel)
      : examinee_(timed, task), task_(task), channel_(channel) {}

  void examine() {
    auto const timed = examinee_.timed_input();
    auto const trials = examinee_.small_trials();
    bool const has_integers = examinee_.has_integer_outputs();
    step("fences", timed, [&] {
      for (auto const fence : {Fence::before, Fence::after}) run_fenced(Phase::checking, fence, 64);
    });
    if (has_integers) {
      step("hard trials", trials, [&] { try_hard_trials(examinee_, channel_); });
      step("hard input", timed,
           [&] { try_hard_timed_inputs(examinee_, task_.hard_inputs, channel_); });
    }
    if (!timed.empty()) probe("other values", timed, [&] { try_other_values(); });
    probe_each("planting", plant_deciding_elements, Seconds(0.1));
    probe_each("lengths", try_shorter_inputs, Seconds(0.04));
    for (auto const inputs : {timed, trials}) {
      if (has_integers)
        probe("numbers", inputs, [&] { try_other_numbers(examinee_, inputs, Seconds(0.04)); });
    }
    if (examinee_.timed().device() == nullptr)
      probe("no alignment", timed, [&] { run_fenced(Phase::probing, Fence::after, 1); });
  }

 private:
  using Inputs = std::span<FairInput const>;

  Path note_of(char const* name, Inputs inputs) const {
    auto digest = Digest().add(name).add(task_.threads).add(task_.device);
    // With no input to tell it by, the step belongs to this instance alone.
    if (inputs.empty()) digest.add(task_.answers.string());
    for (auto const& input : inputs) {
      auto& known = digests_[&input];
      if (known.empty()) known = digest_of(input.arguments.raw()).value();
      digest.add(known);
    }
    return task_.examination_notes / digest.hex();
  }

  void step(char const* name, Inputs inputs, std::function<void()> const& run) {
    auto const note = note_of(name, inputs);
    if (exists(note)) return;
    std::ofstream(note).close();
    channel_.enter(Phase::probing);
    run();
  }

  void probe(char const* name, Inputs inputs, std::function<void()> const& run) {
    Watchdog const watchdog(bytes_of_all(inputs));
    auto const status = guarded([&] { step(name, inputs, run); });
    // An unfair input has damaged this process, or nothing else would fail.
    if (status == BD_ERROR) std::_Exit(EXIT_FAILURE);
    require_ok(status);
  }

  /// The timed shapes take the fast paths, and the trials have the awkward remainders.
  void probe_each(char const* name, void (*check)(Examinee&, HeldValue const&, Seconds),
                  Seconds time) {
    for (auto const inputs : {examinee_.timed_input(), examinee_.small_trials()}) {
      probe(name, inputs, [&] {
        CpuAllowance const allowance(2 * time);
        for (auto const& input : inputs) {
          if (allowance.is_spent()) break;
          channel_.enter(Phase::probing);
          on_input("the shape of " + input.name,
                   [&] { check(examinee_, input.arguments, time / inputs.size()); });
        }
      });
    }
  }

  void run_fenced(Phase phase, Fence fence, std::size_t alignment) const {
    auto const run = [&](FairInput const& input) {
      channel_.enter(phase);
      on_input(input.name,
               [&] { run_between_fences(examinee_.timed(), input.arguments, fence, alignment); });
    };
    examinee_.for_each_trial(examinee_.seed(), run);
    std::ranges::for_each(examinee_.timed_input(), run);
  }

  void try_other_values() {
    OtherValues others(examinee_);
    on_input("the timed input with one element changed", [&] { others.try_one_change(); });
    auto const end = Clock::now() + Seconds(5);
    examinee_.for_each_trial(examinee_.seed(), [&](FairInput const& trial) {
      if (examinee_.has_timed_shapes(trial.arguments) || Clock::now() > end) return;
      channel_.enter(Phase::probing);
      on_input("the timed shape, filled with elements drawn from " + trial.name,
               [&] { others.try_values_of(trial.arguments); });
    });
  }

  Examinee examinee_;
  CaseTask const& task_;
  SupervisorChannel& channel_;
  mutable std::map<FairInput const*, std::string> digests_;
};

}  // namespace

void examine(bd_call& timed, CaseTask const& task, SupervisorChannel& channel) {
  Examiner(timed, task, channel).examine();
}

std::optional<std::string> venture(bd_call& timed, CaseTask const& task) {
  Examinee examinee(timed, task);
  Watchdog const watchdog(bytes_of_all(examinee.small_trials()));
  return try_far_inputs(examinee);
}

}  // namespace benchdock::host
