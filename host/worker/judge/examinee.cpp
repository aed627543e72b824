// A scramble keeps only what FairValues knows, so any other structure of the author's is lost in
// it.
#include "worker/judge/examinee.hpp"

#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/elements.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/judge/unseen_inputs.hpp"

namespace benchdock::host {

Examinee::Examinee(bd_call& timed, CaseTask const& task)
    : timed_(timed),
      seed_(task.check_seed),
      answers_(task.answers),
      has_integer_outputs_(task.has_integer_outputs) {
  constexpr std::size_t max_kept_bytes = std::size_t{32} << 20U;
  constexpr std::size_t elements_to_learn_from = std::size_t{1} << 14U;
  constexpr std::uint64_t max_seeds = 16;
  std::size_t elements = 0;
  auto const learn = [&](FairInput const& input) {
    learn_from(input.arguments, known_);
    rules_.learn_from(sizes_of(input.arguments));
    elements += 1 + count_elements(input.arguments.raw());
  };
  std::size_t kept_bytes = 0;
  for_each_trial(seed_, [&](FairInput const& trial) {
    learn(trial);
    auto const bytes = bytes_in(trial.arguments.raw());
    if (has_timed_shapes(trial.arguments) || kept_bytes + bytes > max_kept_bytes) return;
    kept_bytes += bytes;
    small_trials_.push_back({trial.name, {trial.arguments.raw(), Elements::copy}});
  });
  // More seeds show which of the trials' rules were coincidences.
  for (std::uint64_t i = 1;
       has_integer_outputs_ && i < max_seeds && elements < elements_to_learn_from; ++i)
    for_each_trial(random_(), learn);
  if (can_copy_arguments(timed))
    learn(timed_input_.emplace_back("the timed input", timed.arguments()));
}

void Examinee::for_each_trial(std::uint64_t seed,
                              std::function<void(FairInput const&)> const& visit) const {
  bd_call holder(timed_.op().name, "reference", Elements::copy);
  for (std::int64_t index = 0;; ++index) {
    auto const made = make_trial(holder, index, seed ^ index, &timed_);
    if (!made) return;
    if (*made && can_copy_arguments(holder))
      visit({describe_trial(index, holder), holder.arguments()});
  }
}

bool Examinee::has_timed_shapes(HeldValue const& arguments) const {
  return are_alike(arguments.raw(), timed_.arguments().raw(), Likeness::shapes);
}

GuessedInput::Answer Examinee::judge(GuessedInput& guess) const {
  return rules_.keeps_relations(sizes_of(guess.input())) ? guess.judge()
                                                         : GuessedInput::Answer::invalid;
}

void Examinee::scramble(AnyTensor const& tensor, Reliance reliance, FairValues const& fair) {
  if (reliance == Reliance::on_order) {
    if (!fair.must_ascend()) shuffle_together({tensor}, random_);
    return;
  }
  auto const [least, greatest] = range_of(tensor);
  if (least > greatest || fair.is_shuffled_set()) return;
  std::vector const alphabet(fair.elements.lower_bound(least), fair.elements.upper_bound(greatest));
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    auto const value = fair.has_alphabet()       ? alphabet[random_() % alphabet.size()]
                       : is_real(tensor.dtype()) ? random_.uniform(least, greatest)
                                                 : std::floor(random_.uniform(least, greatest + 1));
    fill_elements(tensor, i, i + 1, value);
  }
  restore_order(tensor, fair);
}

bool Examinee::relies(Reliance reliance, std::size_t argument) {
  if (reliance == Reliance::on_values && relies(Reliance::on_order, argument)) return true;
  auto const [entry, is_new] = reliances_.try_emplace({reliance, argument}, false);
  if (!is_new) return entry->second;
  auto const fails_on = [&](FairInput const& input) {
    auto guess = guess_from(input.arguments);
    for (auto const& tensor : tensors_in(guess.input().item(argument).raw()))
      scramble(tensor, reliance, known_.at(argument));
    return guess.is_plainly_wrong();
  };
  // A bug that shows in a scramble passes for reliance. So there are only as many scrambles as will
  // miss what the fair inputs have missed, and only integers are tried on many of those.
  auto& relies = entry->second = std::ranges::any_of(timed_input_, fails_on);
  CpuAllowance const allowance(Seconds(0.2));
  for (int left = has_integer_outputs_ ? 8 : 1; left > 0 && !relies && !allowance.is_spent();
       --left)
    relies = std::ranges::any_of(small_trials_, fails_on);
  return relies;
}

bool Examinee::relies_on_anything() {
  return std::ranges::any_of(
      known_, [&](auto const& item) { return relies(Reliance::on_values, item.first); });
}

}  // namespace benchdock::host
