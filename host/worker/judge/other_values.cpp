// A trial's elements are drawn one by one, so whatever held between them is lost.
#include "worker/judge/other_values.hpp"

#include "worker/judge/elements.hpp"
#include "worker/judge/input_text.hpp"

namespace benchdock::host {
namespace {

/// Returns a few integers that are the same for arguments whose values have about the same range.
std::vector<int> rough_range_of(HeldValue const& arguments) {
  std::vector<int> range{std::ranges::any_of(tensors_in(arguments.raw()), has_ties) ? 1 : 0};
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

/// Returns whether any tensor was refilled. A draw has ties, so some cannot be.
bool OtherValues::refill_from(HeldValue const& source) {
  guess_.restore();
  Random random(random_());
  bool refilled = false;
  for (auto const& [argument, fair] : examinee_.known()) {
    if (fair.must_differ() || may_be_unique_keys(argument, examinee_.known()) ||
        examinee_.rules().holds_offsets(argument))
      continue;
    auto const pools = tensors_in(source.item(argument).raw());
    auto const tensors = tensors_in(guess_.input().item(argument).raw());
    for (std::size_t k = 0; k < tensors.size() && !pools.empty(); ++k) {
      auto const& to = tensors[k];
      auto const& pool = pools[k % pools.size()];
      if (pool.dtype() != to.dtype()) continue;
      bool const was_ascending = is_ascending(to);
      visit_dtype(to.dtype(), [&, from = pool.data(), count = pool.size()](auto type) {
        using T = decltype(type);
        for (auto& element : to.as<T>()) element = static_cast<T const*>(from)[random() % count];
      });
      if (was_ascending) sort_elements(to);
      restore_order(to, fair);
      refilled = true;
    }
  }
  return refilled;
}

void OtherValues::try_values_of(HeldValue const& trial) {
  if (!tried_ranges_.insert(rough_range_of(trial)).second) return;
  // A sum may cancel to nearly nothing by chance, but hardly on several draws.
  constexpr int draws = 3;
  auto answer = Answer::right;
  for (int draw = 0; draw < draws; ++draw) {
    answer = refill_from(trial) ? examinee_.judge(guess_) : Answer::invalid;
    if (answer != Answer::declined && (answer != Answer::wrong || !guess_.is_far_from_reference()))
      return;
  }
  if (!examinee_.relies_on_changed(Examinee::Reliance::on_variety, guess_.fair(), guess_.input()))
    throw Error(answer == Answer::declined ? BD_SKIPPED : BD_WRONG, guess_.failure());
}

void OtherValues::try_one_change() {
  constexpr int repeats = 3;
  auto& call = guess_.call();
  auto const& input = guess_.input();
  std::vector<AnyTensor> tensors;
  for (auto const& [argument, fair] : examinee_.known()) {
    if (!fair.must_differ() && !examinee_.rules().holds_offsets(argument))
      std::ranges::copy(tensors_in(input.item(argument).raw()), std::back_inserter(tensors));
  }
  constexpr std::size_t tries = 3;  // A change may move an element onto its equal.
  for (std::size_t i = 0; i < tries * std::min<std::size_t>(tensors.size(), 4); ++i) {
    auto const& tensor = tensors[i / tries];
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
    if (!refill_from(guess_.fair()) || guess_.judge() != Answer::right) return;
    copy_elements(changed.raw(), input.raw());
    if (guess_.judge() == Answer::right)
      throw Error(BD_WRONG, "it gave its previous answer again: " + failure);
  }
}

}  // namespace benchdock::host
