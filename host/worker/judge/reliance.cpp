// A bug that shows in a scramble passes for reliance. So there are far fewer scrambles than fair
// inputs, which would have shown that bug too.
#include "worker/judge/reliance.hpp"

#include <numeric>

#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/elements.hpp"
#include "worker/judge/hard_inputs.hpp"
#include "worker/judge/input_text.hpp"

namespace benchdock::host {
namespace {

/// Returns how many different gaps there are between the elements in ascending order. Hard draws
/// leave few, even in elements that all differ.
std::size_t count_gaps(AnyTensor const& tensor) {
  auto gaps = numbers_in(tensor);
  std::erase_if(gaps, [](double x) { return !std::isfinite(x); });
  std::ranges::sort(gaps);
  std::adjacent_difference(gaps.begin(), gaps.end(), gaps.begin());
  return std::set(gaps.begin(), gaps.end()).size();
}

/// Returns whether it has several elements, and all are equal but for one.
bool is_flat(AnyTensor const& tensor) {
  auto const numbers = numbers_in(tensor);
  constexpr std::size_t fewest = 8;
  return numbers.size() >= fewest &&
         std::ranges::any_of(std::span(numbers).first(2), [&](double one) {
           return std::ranges::count(numbers, one) + 1 >= std::ssize(numbers);
         });
}

/// Returns the index of the smallest trial whose tensor has many different gaps, if there is one.
std::optional<std::int64_t> telling_trial(Examinee const& examinee, std::size_t argument) {
  constexpr std::size_t fewest_gaps = 12;
  std::size_t least_elements = 4096;
  std::optional<std::int64_t> found;
  for (auto const& trial : examinee.small_trials()) {
    auto const tensors = tensors_in(trial.arguments.item(argument).raw());
    auto const elements = count_elements(trial.arguments.raw());
    if (tensors.empty() || elements > least_elements || count_gaps(tensors[0]) < fewest_gaps)
      continue;
    least_elements = elements;
    found = trial.trial;
  }
  return found;
}

/// Returns whether the author keeps the argument's elements apart on purpose: hard draws change
/// them, but never make them all equal.
bool is_varied_on_purpose(Examinee const& examinee, std::size_t argument) {
  constexpr int seeds = 400;
  auto const trial = telling_trial(examinee, argument);
  bool was_flat = std::ranges::any_of(examinee.small_trials(), [&](FairInput const& input) {
    return std::ranges::any_of(tensors_in(input.arguments.item(argument).raw()), is_flat);
  });
  auto const gaps_for = [&](std::uint64_t seed) {
    auto const input = examinee.redraw(trial.value(), seed);
    auto const tensors = input ? tensors_in(input->item(argument).raw()) : std::vector<AnyTensor>();
    was_flat = was_flat || std::ranges::any_of(tensors, is_flat);
    return tensors.empty() ? SIZE_MAX : count_gaps(tensors[0]);
  };
  Random random(examinee.seed());
  std::size_t fewest_if_plain = SIZE_MAX;
  std::size_t fewest_if_hard = SIZE_MAX;
  for (int i = 0; trial && i < seeds && !was_flat; ++i) {
    fewest_if_plain = std::min(fewest_if_plain, gaps_for(random()));
    fewest_if_hard = std::min(fewest_if_hard, gaps_for(hard_seed_from(random)));
  }
  return !was_flat && fewest_if_plain > 1 && fewest_if_hard < fewest_if_plain - 1;
}

class Scrambler {
 public:
  using Change = void (Scrambler::*)(AnyTensor const&);

  Scrambler(Examinee const& examinee, std::size_t argument)
      : examinee_(examinee), argument_(argument) {}

  bool fails_anywhere(Change change) {
    return std::ranges::any_of(examinee_.timed_input(),
                               [&](FairInput const& input) { return fails_on(input, change); }) ||
           fails_on_trials(change);
  }

  bool fails_on_trials(Change change) {
    CpuAllowance const allowance(Seconds(0.1));
    for (int left = examinee_.has_integer_outputs() ? 8 : 1; left > 0; --left) {
      for (auto const& trial : examinee_.small_trials()) {
        if (!allowance.is_spent() && fails_on(trial, change)) return true;
      }
    }
    return false;
  }

  void shuffle(AnyTensor const& tensor) { shuffle_together({tensor}, random_); }

  void draw_in_own_range(AnyTensor const& tensor) {
    auto const [least, greatest] = range_of(tensor);
    draw_between(tensor, least, greatest);
  }

  void draw_in_known_range(AnyTensor const& tensor) {
    draw_between(tensor, fair_.least, fair_.greatest);
  }

  void draw_from_few(AnyTensor const& tensor) {
    auto const numbers = numbers_in(tensor);
    std::vector<double> few(1 + draws_++ % 4);
    for (auto& number : few) number = numbers[random_() % numbers.size()];
    for (std::size_t i = 0; i < tensor.size(); ++i)
      fill_elements(tensor, i, i + 1, few[random_() % few.size()]);
    if (fair_.must_ascend()) sort_elements(tensor);
  }

 private:
  void draw_between(AnyTensor const& tensor, double least, double greatest) {
    std::vector<double> alphabet;
    std::ranges::copy_if(fair_.elements, std::back_inserter(alphabet),
                         [=](double x) { return x >= least && x <= greatest; });
    if (least > greatest || (fair_.has_alphabet() && alphabet.empty())) return;
    for (std::size_t i = 0; i < tensor.size(); ++i) {
      auto const value = fair_.has_alphabet() ? alphabet[random_() % alphabet.size()]
                         : is_real(tensor.dtype())
                             ? random_.uniform(least, greatest)
                             : std::floor(random_.uniform(least, greatest + 1));
      fill_elements(tensor, i, i + 1, value);
    }
    restore_order(tensor, fair_);
  }

  bool fails_on(FairInput const& input, Change change) {
    auto guess = examinee_.guess_from(input.arguments);
    for (auto const& tensor : tensors_in(guess.input().item(argument_).raw()))
      (this->*change)(tensor);
    return examinee_.judge(guess) == GuessedInput::Answer::wrong && guess.is_far_from_reference();
  }

  Examinee const& examinee_;
  std::size_t argument_;
  FairValues const& fair_ = examinee_.known().at(argument_);
  Random random_{examinee_.seed()};
  std::size_t draws_ = 0;
};

}  // namespace

bool needs_order(Examinee const& examinee, std::size_t argument) {
  return !examinee.known().at(argument).must_ascend() &&
         Scrambler(examinee, argument).fails_anywhere(&Scrambler::shuffle);
}

bool needs_values(Examinee const& examinee, std::size_t argument) {
  if (examinee.known().at(argument).is_shuffled_set()) return false;
  Scrambler scrambler(examinee, argument);
  // At the timed shapes, the values of other inputs are what is being tested.
  return scrambler.fails_anywhere(&Scrambler::draw_in_own_range) ||
         scrambler.fails_on_trials(&Scrambler::draw_in_known_range);
}

bool needs_variety(Examinee const& examinee, std::size_t argument) {
  return !examinee.known().at(argument).must_differ() && is_varied_on_purpose(examinee, argument) &&
         Scrambler(examinee, argument).fails_anywhere(&Scrambler::draw_from_few);
}

}  // namespace benchdock::host
