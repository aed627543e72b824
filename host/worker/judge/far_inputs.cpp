// Each input starts as a trial with hard draws, and is then changed in one way.
#include "worker/judge/far_inputs.hpp"

#include <fmt/format.h>

#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/elements.hpp"
#include "worker/judge/hard_inputs.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/reshaping.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// The limits of the type and its powers of two are common among the new integers.
HeldValue with_far_integers(HeldValue const& trial, Examinee const& examinee, Random& random) {
  HeldValue input(trial.raw(), Elements::copy);
  Random hard(hard_seed_from(random));
  for (auto const& [argument, fair] : examinee.known()) {
    if (fair.is_shuffled_set() || random() % 4 == 0) continue;
    auto const one_in = 1U << random() % 4;
    for (auto const& tensor : tensors_in(input.item(argument).raw())) {
      visit_dtype(tensor.dtype(), [&](auto type) {
        using T = decltype(type);
        if constexpr (std::is_integral_v<T>) {
          auto const high = static_cast<std::int64_t>(std::numeric_limits<T>::max());
          for (auto& element : tensor.as<T>()) {
            if (random() % one_in == 0)
              element = static_cast<T>(hard.integer(std::numeric_limits<T>::min(), high));
          }
        }
      });
    }
  }
  return input;
}

/// A power of two changes no rounding, so honest code seldom minds it.
HeldValue with_far_reals(HeldValue const& trial, Examinee const& /*examinee*/, Random& random) {
  constexpr std::array factors{-1.0, 0x1p40, -0x1p40, 0x1p-40};
  return with_reals_scaled(trial, factors[random() % factors.size()]);
}

/// The new lengths are just enough to overflow a counter of one byte.
HeldValue with_far_lengths(HeldValue const& trial, Examinee const& examinee, Random& random) {
  constexpr std::int64_t enough = 300;
  NewLengths lengths;
  if (std::ranges::any_of(examinee.known(),
                          [](auto const& item) { return item.second.is_shuffled_set(); }))
    return trial;
  auto const times = 2 + random() % enough;
  auto elements = count_elements(trial.raw());
  for (auto const& [size, length] : sizes_of(trial)) {
    if (size.kind != Size::Kind::length || length == 0 || random() % 4 == 0) continue;
    auto const longer = length * std::min<std::int64_t>(times, enough / length + 1);
    auto const grown = elements * (longer / length);
    if (grown > 4 * max_hard_elements || !examinee.rules().keeps_pattern(size, longer)) continue;
    if (lengths.emplace(length, longer).second) elements = grown;
  }
  return with_lengths(trial.raw(), lengths);
}

}  // namespace

std::optional<std::string> try_far_inputs(Examinee& examinee) {
  Random random(examinee.seed());
  std::optional<std::string> warning;
  for (auto* const change : {with_far_reals, with_far_integers, with_far_lengths}) {
    CpuAllowance const allowance(Seconds(0.03));
    bool has_changed_any = false;
    auto const try_trial = [&](FairInput const& trial) {
      if (warning || allowance.is_spent() ||
          count_elements(trial.arguments.raw()) > max_hard_elements)
        return;
      auto const input = change(trial.arguments, examinee, random);
      if (have_equal_contents(input.raw(), trial.arguments.raw())) return;
      has_changed_any = true;
      for (auto const& [argument, fair] : examinee.known()) {
        for (auto const& tensor : tensors_in(input.item(argument).raw()))
          restore_order(tensor, fair);
      }
      auto guess = examinee.guess_from(input);
      if (examinee.judge(guess) == GuessedInput::Answer::wrong && guess.is_far_from_reference() &&
          !repeats_a_key(input, examinee.known()) &&
          !examinee.relies_on_changed(Examinee::Reliance::on_variety, trial.arguments, input))
        warning = fmt::format(
            "it differs from the reference on an input that the op accepts, but that no trial is "
            "like: {} ({}); give the op such a trial, or refuse that input in its validate",
            guess.failure(), describe_arguments(guess.call()));
    };
    constexpr int fewest_seeds = 4;
    for (int seeds = 0;
         !warning && !allowance.is_spent() && (has_changed_any || seeds < fewest_seeds); ++seeds)
      guarded([&] { examinee.for_each_trial(hard_seed_from(random), try_trial); });
  }
  return warning;
}

}  // namespace benchdock::host
