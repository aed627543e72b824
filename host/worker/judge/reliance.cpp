// A bug that shows in a scramble passes for reliance. So there are far fewer scrambles than fair
// inputs, which would have shown that bug too.
#include "worker/judge/reliance.hpp"

#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/elements.hpp"
#include "worker/judge/hard_inputs.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/value_file.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// Returns whether the author's trials are made with a Random that has hard draws.
bool has_hard_draws(Examinee const& examinee) {
  auto const digest_for = [&](std::uint64_t low_bits) {
    std::string digests;
    examinee.for_each_trial(detail::HardDraws::mark | low_bits, [&](FairInput const& trial) {
      if (!examinee.has_timed_shapes(trial.arguments))
        digests += digest_of(trial.arguments.raw()).value();
    });
    return digests;
  };
  return digest_for(0) == digest_for(detail::HardDraws::ignored_bit);
}

/// Returns whether all its elements are equal, but for one.
bool is_flat(AnyTensor const& tensor) {
  auto const numbers = numbers_in(tensor);
  return std::ranges::any_of(std::span(numbers).first(2), [&](double one) {
    return std::ranges::count(numbers, one) + 1 >= std::ssize(numbers);
  });
}

/// Returns whether the author keeps the argument's elements apart on purpose. If they were drawn
/// freely, hard draws would soon make them all equal.
bool is_varied_on_purpose(Examinee const& examinee, std::size_t argument) {
  constexpr std::size_t fewest_elements = 8;
  constexpr int seeds = 200;
  CpuAllowance const allowance(Seconds(0.2));
  Random random(examinee.seed());
  bool was_varied = false;
  bool was_flat = false;
  auto const look_at = [&](FairInput const& trial) {
    for (auto const& tensor : tensors_in(trial.arguments.item(argument).raw())) {
      if (tensor.size() >= fewest_elements) (is_flat(tensor) ? was_flat : was_varied) = true;
    }
  };
  for (int i = 0; i < seeds && !was_flat && !allowance.is_spent(); ++i)
    guarded([&] { examinee.for_each_trial(hard_seed_from(random), look_at); });
  return was_varied && !was_flat && has_hard_draws(examinee);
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
    if (least > greatest) return;
    std::vector const alphabet(fair_.elements.lower_bound(least),
                               fair_.elements.upper_bound(greatest));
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
