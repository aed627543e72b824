// An author may leave a rule to chance, as that keys from a wide range differ. So a hard input
// counts only if the op accepts it, and the reference has a proper answer.
#include "worker/judge/hard_inputs.hpp"

#include <fmt/format.h>

#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/elements.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/unseen_inputs.hpp"
#include "worker/judge/value_file.hpp"
#include "worker/judge/watchdog.hpp"

namespace benchdock::host {
namespace {

bool is_small_enough(bd_call const& call) {
  return can_copy_arguments(call) && count_elements(call.arguments().raw()) <= max_hard_elements;
}

/// The inputs wait in batches, since each change of phase is a message to the supervisor.
class HardBatch {
 public:
  HardBatch(Examinee const& examinee, SupervisorChannel& channel)
      : examinee_(examinee), channel_(channel) {}

  void add(std::string source, HeldValue const& arguments) {
    constexpr std::size_t max_inputs = 64;
    auto const elements = count_elements(arguments.raw());
    if (elements > max_hard_elements || repeats_a_key(arguments, examinee_.known())) return;
    bd_call reference(examinee_.timed().op().name, "reference");
    reference.set_arguments(arguments);
    if (!gives_proper_answer(reference)) return;
    inputs_.push_back({std::move(source), arguments});
    elements_ += elements;
    if (inputs_.size() >= max_inputs || elements_ >= max_hard_elements) judge();
  }

  void judge() {
    using enum GuessedInput::Answer;
    watchdog_.reset();
    channel_.enter(Phase::checking);
    for (auto const& input : std::exchange(inputs_, {})) {
      auto guess = examinee_.guess_from(input.arguments);
      if (auto const answer = guess.judge();
          answer == failed || (answer == wrong && guess.is_far_from_reference()))
        throw Error(answer == failed ? BD_ERROR : BD_WRONG,
                    fmt::format("{} (on {}, drawn again with ties and extremes: {})",
                                guess.failure(), input.name, describe_arguments(guess.call())));
    }
    elements_ = 0;
    channel_.enter(Phase::probing);
    watchdog_.emplace(max_hard_elements);
  }

 private:
  Examinee const& examinee_;
  SupervisorChannel& channel_;
  std::vector<FairInput> inputs_;
  std::size_t elements_ = 0;
  std::optional<Watchdog> watchdog_{max_hard_elements};  // for the trials and the reference
};

void try_hard_draws(std::span<std::int64_t const> trials, Examinee const& examinee,
                    HardBatch& batch) {
  CpuAllowance const allowance(Seconds(0.08));
  Random random(examinee.seed());
  for (std::size_t i = 0; !trials.empty() && !allowance.is_spent(); ++i) {
    auto const trial = trials[i % trials.size()];
    // Some bugs are merely rare, and show best on plain draws.
    if (auto const input =
            examinee.redraw(trial, random() % 4 == 0 ? random() : hard_seed_from(random)))
      batch.add(fmt::format("trial {}", trial), *input);
  }
  batch.judge();
}

}  // namespace

std::uint64_t hard_seed_from(Random& random) { return detail::HardDraws::mark | random() >> 32U; }

bool HardInputCollection::add(bd_call const& call) {
  constexpr std::size_t max_inputs = 512;
  if (!is_small_enough(call)) return !inputs_.empty();
  inputs_.emplace_back(call.arguments().raw(), Elements::copy);
  elements_ += count_elements(call.arguments().raw());
  return inputs_.size() < max_inputs && elements_ < 16 * max_hard_elements;
}

void HardInputCollection::save(Path const& file) const {
  save_value(file, HeldValue::list(inputs_).raw());
}

void try_hard_trials(Examinee const& examinee, SupervisorChannel& channel) {
  std::vector<std::int64_t> trials;
  for (auto const& input : examinee.small_trials()) {
    if (count_elements(input.arguments.raw()) <= max_hard_elements) trials.push_back(input.trial);
  }
  HardBatch batch(examinee, channel);
  try_hard_draws(trials, examinee, batch);
}

void try_hard_timed_inputs(Examinee const& examinee, Path const& file, SupervisorChannel& channel) {
  if (!is_small_enough(examinee.timed())) return;
  CpuAllowance const allowance(Seconds(0.08));
  auto const saved = load_value(file).value_or(HeldValue());
  HardBatch batch(examinee, channel);
  for (std::size_t i = 0; i < list_items(saved.raw()).size() && !allowance.is_spent(); ++i)
    batch.add("the case's input", saved.item(i));
  try_hard_draws(examinee.timed_trials(), examinee, batch);
}

}  // namespace benchdock::host
