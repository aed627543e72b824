// An op may need its elements in some order, or all different. So the timed input's own elements,
// in another order, serve as a control.
#include "worker/judge/other_values.hpp"

#include "worker/judge/input_text.hpp"

namespace benchdock::host {
namespace {

bool has_any_ties(HeldValue const& arguments) {
  return std::ranges::any_of(tensors_in(arguments.raw()), has_ties);
}

/// Returns a few integers that are the same for arguments whose values have about the same range.
std::vector<int> rough_range_of(HeldValue const& arguments) {
  std::vector<int> range{has_any_ties(arguments) ? 1 : 0};
  for (auto const& argument : list_items(arguments.raw())) {
    auto numbers = numbers_in(argument);
    range.push_back(std::erase_if(numbers, [](double x) { return !std::isfinite(x); }) > 0 ? 1 : 0);
    if (numbers.empty()) continue;
    for (double const end : {std::ranges::min(numbers), std::ranges::max(numbers)}) {
      range.push_back(end < 0 ? -1 : 1);
      range.push_back(end == 0 ? std::numeric_limits<int>::min() : std::ilogb(end) / 2);
    }
  }
  return range;
}

}  // namespace

/// Returns whether any tensor was refilled. One that was in ascending order stays so.
bool OtherValues::refill_from(HeldValue const& source) {
  guess_.restore();
  // A number such as `bins` may bound the integers, which then suit only the trial's own.
  bool const has_same_numbers = std::ranges::equal(
      list_items(source.raw()), list_items(guess_.fair().raw()), {}, as_scalar, as_scalar);
  Random random(random_());
  bool refilled = false;
  for (std::size_t i = 0; i < guess_.call().op().arguments.size(); ++i) {
    auto const pools = tensors_in(source.item(i).raw());
    auto const tensors = tensors_in(guess_.input().item(i).raw());
    for (std::size_t k = 0; k < tensors.size() && !pools.empty(); ++k) {
      auto const& to = tensors[k];
      auto const& pool = pools[k % pools.size()];
      if (pool.dtype() != to.dtype() || !guess_.may_take_other_values(to)) continue;
      if (!is_real(to.dtype()) && !has_same_numbers) continue;
      bool const was_ascending = is_ascending(to);
      visit_dtype(to.dtype(), [&, from = pool.data(), count = pool.size()](auto type) {
        using T = decltype(type);
        for (auto& element : to.as<T>()) element = static_cast<T const*>(from)[random() % count];
      });
      if (was_ascending) sort_elements(to);
      refilled = true;
    }
  }
  return refilled;
}

/// Unless ties are known to be fair, the control has some too, as any refill has.
bool OtherValues::order_matters(bool are_ties_fair) {
  if (!are_ties_fair) return refill_from(guess_.fair()) && guess_.judge() != Answer::right;
  guess_.restore();
  for (auto const& tensor : tensors_in(guess_.input().raw())) {
    if (guess_.may_take_other_values(tensor) && !is_ascending(tensor))
      shuffle_together({tensor}, random_);
  }
  return guess_.judge() != Answer::right;
}

void OtherValues::try_values_of(HeldValue const& trial) {
  if (!tried_ranges_.insert(rough_range_of(trial)).second) return;
  // A sum may cancel to nearly nothing by chance, but hardly on several draws.
  constexpr int draws = 3;
  auto answer = Answer::right;
  for (int draw = 0; draw < draws; ++draw) {
    answer = refill_from(trial) ? guess_.judge() : Answer::invalid;
    if (answer != Answer::declined && (answer != Answer::wrong || !guess_.is_far_from_reference()))
      return;
  }
  auto const failure = guess_.failure();
  if (order_matters(has_any_ties(trial))) return;
  throw Error(answer == Answer::declined ? BD_SKIPPED : BD_WRONG, failure);
}

void OtherValues::try_one_change() {
  constexpr int repeats = 3;
  auto& call = guess_.call();
  auto const& input = guess_.input();
  auto const tensors = tensors_in(input.raw());
  constexpr std::size_t tries = 3;  // A change may move an element onto its equal.
  for (std::size_t i = 0; i < tries * std::min<std::size_t>(tensors.size(), 4); ++i) {
    auto const& tensor = tensors[i / tries];
    if (!guess_.may_take_other_values(tensor)) continue;
    guess_.restore();
    call.set_arguments(input);
    for (int repeat = 0; repeat < repeats; ++repeat) call.run();
    auto const before = hash_contents(call.outputs().raw());
    auto* const changed_element = element_at(tensor, random_() % tensor.size());
    std::memmove(changed_element, element_at(tensor, random_() % tensor.size()),
                 size_of(tensor.dtype()));
    if (guess_.judge() != Answer::wrong || hash_contents(call.outputs().raw()) != before) continue;
    // The change may have tipped an answer that was only just within the tolerance. If so, the same
    // answer comes again after another input.
    auto const failure = guess_.failure();
    HeldValue const changed(input.raw(), Elements::copy);
    if (order_matters(false)) return;
    copy_elements(changed.raw(), input.raw());
    if (guess_.judge() == Answer::right)
      throw Error(BD_WRONG, "it gave its previous answer again: " + failure);
  }
}

}  // namespace benchdock::host
