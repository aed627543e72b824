// The trials are made again here, with seeds of their own.
#include "worker/judge/examinee.hpp"

#include "worker/judge/elements.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/judge/reliance.hpp"
#include "worker/judge/unseen_inputs.hpp"
#include "worker/runtime/failure.hpp"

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
    if (has_timed_shapes(trial.arguments)) return timed_trials_.push_back(trial.trial);
    if (kept_bytes + bytes > max_kept_bytes) return;
    kept_bytes += bytes;
    small_trials_.push_back({trial.name, {trial.arguments.raw(), Elements::copy}, trial.trial});
  });
  Random seeds(seed_);
  // More seeds show which of the trials' rules were coincidences.
  for (std::uint64_t i = 1;
       has_integer_outputs_ && i < max_seeds && elements < elements_to_learn_from; ++i)
    for_each_trial(seeds(), learn);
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
      visit({describe_trial(index, holder), holder.arguments(), index});
  }
}

std::optional<HeldValue> Examinee::redraw(std::int64_t trial, std::uint64_t seed) const {
  bd_call holder(timed_.op().name, "reference", Elements::copy);
  bool is_made = false;
  guarded([&] { is_made = make_trial(holder, trial, seed, &timed_).value_or(false); });
  if (!is_made || !can_copy_arguments(holder)) return std::nullopt;
  return HeldValue(holder.arguments().raw(), Elements::copy);
}

bool Examinee::has_timed_shapes(HeldValue const& arguments) const {
  return are_alike(arguments.raw(), timed_.arguments().raw(), Likeness::shapes);
}

GuessedInput::Answer Examinee::judge(GuessedInput& guess) const {
  return rules_.keeps_relations(sizes_of(guess.input())) ? guess.judge()
                                                         : GuessedInput::Answer::invalid;
}

bool Examinee::relies(Reliance reliance, std::size_t argument) {
  constexpr std::array tests{needs_order, needs_values, needs_variety};
  for (std::size_t kind = 0; kind <= static_cast<std::size_t>(reliance); ++kind) {
    auto const [entry, is_new] = reliances_.try_emplace({kind, argument});
    if (is_new) entry->second = tests.at(kind)(*this, argument);
    if (entry->second) return true;
  }
  return false;
}

bool Examinee::relies_on_changed(Reliance reliance, HeldValue const& fair,
                                 HeldValue const& changed) {
  return std::ranges::any_of(known_, [&](auto const& item) {
    auto const argument = item.first;
    return !have_equal_contents(fair.item(argument).raw(), changed.item(argument).raw()) &&
           relies(reliance, argument);
  });
}

bool Examinee::relies_on_any(Reliance reliance) {
  return std::ranges::any_of(known_,
                             [&](auto const& item) { return relies(reliance, item.first); });
}

}  // namespace benchdock::host
