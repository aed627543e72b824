// Each fact can only be added to, so the order of the inputs does not matter.
#include "worker/judge/fair_values.hpp"

#include <cmath>

#include "worker/judge/elements.hpp"
#include "worker/judge/input_text.hpp"

namespace benchdock::host {

std::optional<double> number_of(bd_value const& value) {
  if (value.kind == BD_INTEGER) return static_cast<double>(value.as.integer);
  return value.kind == BD_REAL ? std::optional(value.as.real) : std::nullopt;
}

void learn_from(HeldValue const& arguments, FairValuesByArgument& known) {
  auto const items = list_items(arguments.raw());
  for (std::size_t argument = 0; argument < items.size(); ++argument) {
    for (auto const& tensor : tensors_in(items[argument])) {
      auto& fair = known[argument];
      auto const numbers = numbers_in(tensor, max_sample);
      auto const [least, greatest] = range_of(tensor);
      fair.least = std::min(fair.least, least);
      fair.greatest = std::max(fair.greatest, greatest);
      fair.is_real = fair.is_real || is_real(tensor.dtype());
      fair.most_elements = std::max(fair.most_elements, tensor.size());
      fair.has_ties = fair.has_ties || has_ties(tensor);
      fair.was_distinct = fair.was_distinct || is_distinct_on_purpose(tensor);
      fair.was_unordered = fair.was_unordered ||
                           std::ranges::adjacent_find(numbers, std::greater()) != numbers.end();
      fair.was_ascending = fair.was_ascending || (!fair.was_unordered && is_ascending(tensor));
      for (double const x : numbers) {
        fair.has_nan = fair.has_nan || std::isnan(x);
        if (std::isfinite(x) && fair.elements.size() <= FairValues::max_alphabet)
          fair.elements.insert(x);
      }
      for (std::size_t other = 0; other < items.size(); ++other) {
        if (auto const key = number_of(items[other]); key && std::ranges::count(numbers, *key) > 0)
          fair.keys.insert(other);
      }
    }
  }
}

bool may_be_unique_keys(std::size_t argument, FairValuesByArgument const& known) {
  auto const& fair = known.at(argument);
  return !fair.is_real && !fair.has_ties && known.size() > 1;
}

bool repeats_a_key(HeldValue const& arguments, FairValuesByArgument const& known) {
  return std::ranges::any_of(known, [&](auto const& item) {
    return may_be_unique_keys(item.first, known) &&
           std::ranges::any_of(tensors_in(arguments.item(item.first).raw()), has_ties);
  });
}

void restore_order(AnyTensor const& tensor, FairValues const& fair) {
  if (!fair.must_ascend()) return;
  sort_elements(tensor);
  if (fair.has_ties) return;
  visit_dtype(tensor.dtype(), [&](auto type) {
    using T = decltype(type);
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      auto const x = tensor.as<T>();
      auto const last = x[x.size() - 1];
      // They move up as far as the last, and then back down from there.
      for (std::size_t i = 1; i < x.size(); ++i)
        x[i] = x[i - 1] < last ? std::max<T>(x[i], x[i - 1] + 1) : last;
      for (auto i = x.size() - 1; i > 0 && x[i] > std::numeric_limits<T>::min(); --i)
        x[i - 1] = std::min<T>(x[i - 1], x[i] - 1);
    }
  });
}

}  // namespace benchdock::host
