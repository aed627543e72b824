// Elements are compared as doubles, which is exact enough to choose among them.
#include "worker/judge/fair_values.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "worker/judge/guessed_input.hpp"
#include "worker/judge/input_text.hpp"

namespace benchdock::host {
namespace {

bool is_square(std::uint64_t number) {
  auto const root = static_cast<std::uint64_t>(std::sqrt(number));
  return root * root == number;
}

/// These are the lengths of a flat square, a packed triangle, a transform and a full binary tree.
constexpr std::array<bool (*)(std::uint64_t), 4> special_lengths{
    is_square, [](std::uint64_t length) { return is_square(8 * length + 1); },
    [](std::uint64_t length) { return std::has_single_bit(length); },
    [](std::uint64_t length) { return std::has_single_bit(length + 1); }};

}  // namespace

std::optional<double> number_of(bd_value const& value) {
  if (value.kind == BD_INTEGER) return static_cast<double>(value.as.integer);
  return value.kind == BD_REAL ? std::optional(value.as.real) : std::nullopt;
}

bool FairValues::may_have_length(std::size_t axis, std::int64_t length) const {
  auto const& seen = lengths.at(axis);
  auto const shortest = *seen.begin();
  std::int64_t step = 0;
  for (auto const other : seen) step = std::gcd(step, other - shortest);
  return step > 0 && length >= shortest && (length - shortest) % step == 0 &&
         std::ranges::all_of(special_lengths, [&](auto is_special) {
           return is_special(length) || !std::ranges::all_of(seen, is_special);
         });
}

void learn_from(HeldValue const& arguments, FairValuesByArgument& known) {
  auto const items = list_items(arguments.raw());
  for (std::size_t argument = 0; argument < items.size(); ++argument) {
    for (auto const& tensor : tensors_in(items[argument])) {
      auto& fair = known[argument];
      auto const numbers = numbers_in(tensor);
      for (std::size_t axis = 0; axis < tensor.shape().size(); ++axis)
        fair.lengths[axis].insert(tensor.shape()[axis]);
      fair.most_elements = std::max(fair.most_elements, tensor.size());
      fair.has_ties = fair.has_ties || has_ties(tensor);
      fair.was_distinct = fair.was_distinct || is_distinct_on_purpose(tensor);
      fair.was_ascending = fair.was_ascending || is_ascending(tensor);
      fair.was_unordered = fair.was_unordered ||
                           std::ranges::adjacent_find(numbers, std::greater()) != numbers.end();
      for (double const x : numbers) {
        fair.has_nan = fair.has_nan || std::isnan(x);
        if (!std::isfinite(x)) continue;
        fair.least = std::min(fair.least, x);
        fair.greatest = std::max(fair.greatest, x);
      }
      for (std::size_t other = 0; other < items.size(); ++other) {
        if (auto const key = number_of(items[other]); key && std::ranges::count(numbers, *key) > 0)
          fair.keys.insert(other);
      }
    }
  }
}

}  // namespace benchdock::host
