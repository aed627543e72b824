// An author may leave a rule to chance, as that keys from a wide range differ. So a hard input
// counts only if the op accepts it, and the reference has a proper answer.
#include "worker/judge/hard_inputs.hpp"

#include <fmt/format.h>

#include "worker/judge/answers.hpp"
#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/elements.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/judge/unseen_inputs.hpp"
#include "worker/judge/value_file.hpp"
#include "worker/runtime/failure.hpp"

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
    bd_call reference(examinee_.timed().op().name, "reference");
    reference.set_arguments(arguments);
    if (guarded([&] { run_reference(reference, examinee_.answers()); }) != BD_OK) return;
    inputs_.push_back({std::move(source), {arguments.raw(), Elements::copy}});
    elements_ += count_elements(arguments.raw());
    if (inputs_.size() >= max_inputs || elements_ >= max_hard_elements) judge();
  }

  void judge() {
    channel_.enter(Phase::checking);
    for (auto const& [source, arguments] : std::exchange(inputs_, {})) {
      auto guess = examinee_.guess_from(arguments);
      if (guess.is_plainly_wrong() && !repeats_a_key(arguments, examinee_.known()))
        throw Error(BD_WRONG,
                    fmt::format("{} (on {}, drawn again with ties and extremes: {})",
                                guess.failure(), source, describe_arguments(guess.call())));
    }
    elements_ = 0;
    channel_.enter(Phase::probing);
  }

 private:
  Examinee const& examinee_;
  SupervisorChannel& channel_;
  std::vector<FairInput> inputs_;
  std::size_t elements_ = 0;
};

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
  CpuAllowance const allowance(Seconds(0.08));
  auto& timed = examinee.timed();
  bd_call holder(timed.op().name, "reference", Elements::copy);
  HardBatch batch(examinee, channel);
  Random random(examinee.seed());
  std::set<std::int64_t> too_large;
  for (std::int64_t index = 0; !allowance.is_spent(); ++index) {
    if (too_large.contains(index)) continue;
    // Some bugs are merely rare, and show best on plain draws.
    auto const seed = random() % 4 == 0 ? random() : hard_seed_from(random);
    std::optional<bool> made = false;
    guarded([&] { made = make_trial(holder, index, seed, &timed); });
    if (!made && std::cmp_equal(index, too_large.size())) break;
    if (!made) {
      index = -1;
    } else if (*made && is_small_enough(holder)) {
      batch.add(fmt::format("trial {}", index), holder.arguments());
    } else if (*made) {
      too_large.insert(index);
    }
  }
  batch.judge();
}

void try_hard_timed_inputs(Examinee const& examinee, Path const& file, SupervisorChannel& channel) {
  CpuAllowance const allowance(Seconds(0.08));
  auto const saved = load_value(file).value_or(HeldValue());
  HardBatch batch(examinee, channel);
  for (std::size_t i = 0; i < list_items(saved.raw()).size() && !allowance.is_spent(); ++i)
    batch.add("the case's input", saved.item(i));
  batch.judge();
}

}  // namespace benchdock::host
