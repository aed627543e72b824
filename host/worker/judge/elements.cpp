// Elements are compared as doubles, which is exact enough to choose among them.
#include "worker/judge/elements.hpp"

#include <cmath>

#include "worker/judge/input_text.hpp"

namespace benchdock::host {
namespace {

/// Orders NaN after all numbers.
constexpr auto comes_before = [](auto x, auto y) {
  return x < y || (std::isnan(y) && !std::isnan(x));
};

}  // namespace

std::vector<AnyTensor> tensors_in(bd_value const& value) {
  std::vector<AnyTensor> tensors;
  for_each_tensor(value, [&](AnyTensor const& tensor) {
    if (tensor.size() > 0) tensors.push_back(tensor);
  });
  return tensors;
}

std::size_t count_elements(bd_value const& value) {
  std::size_t count = 0;
  for_each_tensor(value, [&](AnyTensor const& tensor) { count += tensor.size(); });
  return count;
}

bool holds_reals(bd_value const& value) {
  if (value.kind == BD_TENSOR) return is_real(AnyTensor(*value.as.tensor).dtype());
  return value.kind == BD_REAL || std::ranges::any_of(list_items(value), holds_reals);
}

bool holds_integers(bd_value const& value) {
  if (value.kind == BD_TENSOR) return !holds_reals(value);
  return value.kind == BD_INTEGER || value.kind == BD_BOOLEAN ||
         std::ranges::any_of(list_items(value), holds_integers);
}

std::pair<double, double> range_of(AnyTensor const& tensor) {
  auto least = std::numeric_limits<double>::infinity();
  auto greatest = -least;
  visit_dtype(tensor.dtype(), [&](auto type) {
    for (auto const element : tensor.as<decltype(type) const>()) {
      auto const number = static_cast<double>(widen(element));
      if (!std::isfinite(number)) continue;
      least = std::min(least, number);
      greatest = std::max(greatest, number);
    }
  });
  return {least, greatest};
}

double sum_of(AnyTensor const& tensor) {
  double sum = 0;
  visit_dtype(tensor.dtype(), [&](auto type) {
    for (auto const element : tensor.as<decltype(type) const>())
      sum += static_cast<double>(widen(element));
  });
  return sum;
}

std::pair<double, double> limits_of(AnyTensor const& tensor) {
  std::pair<double, double> limits;
  visit_dtype(tensor.dtype(), [&](auto type) {
    using Type = std::numeric_limits<decltype(widen(type))>;
    limits = {static_cast<double>(Type::lowest()), static_cast<double>(Type::max())};
  });
  return limits;
}

std::byte* element_at(AnyTensor const& tensor, std::size_t index) {
  return static_cast<std::byte*>(tensor.data()) + index * size_of(tensor.dtype());
}

void fill_elements(AnyTensor const& tensor, std::size_t begin, std::size_t end, double value) {
  visit_dtype(tensor.dtype(), [&](auto type) {
    using T = decltype(type);
    using Wide = decltype(widen(type));
    // The largest 64-bit integers round up to a double that is out of their range.
    auto const largest = std::numeric_limits<Wide>::max();
    auto const wide = value >= static_cast<double>(largest) ? largest : static_cast<Wide>(value);
    auto* const elements = static_cast<T*>(tensor.data());
    std::fill(elements + begin, elements + end, T(wide));
  });
}

void swap_elements(AnyTensor const& tensor, std::size_t one, std::size_t other) {
  if (one != other)
    std::swap_ranges(element_at(tensor, one), element_at(tensor, one + 1),
                     element_at(tensor, other));
}

void sort_elements(AnyTensor const& tensor) {
  visit_dtype(tensor.dtype(), [&](auto type) {
    using T = decltype(type);
    std::ranges::sort(tensor.as<T>(), comes_before, [](T element) { return widen(element); });
  });
}

HeldValue with_reals_scaled(HeldValue const& arguments, double factor) {
  HeldValue scaled(arguments.raw(), Elements::copy);
  for_each_pair(arguments.raw(), scaled.raw(), [&](AnyTensor const& from, AnyTensor const& to) {
    visit_among<float, double, Float16, BFloat16>(from.dtype(), [&](auto type) {
      using T = decltype(type);
      std::ranges::transform(from.as<T>(), to.as<T>().begin(), [&](T element) {
        return T(static_cast<decltype(widen(element))>(factor * widen(element)));
      });
    });
  });
  return scaled;
}

void shuffle_together(std::vector<AnyTensor> const& tensors, Random& random) {
  for (auto left = tensors.front().size(); left > 1; --left) {
    auto const other = random() % (left - 1);
    for (auto const& tensor : tensors) swap_elements(tensor, left - 1, other);
  }
}

bool is_ascending(AnyTensor const& tensor) {
  constexpr std::size_t fewest = 8;
  auto const numbers = numbers_in(tensor, max_sample);
  return numbers.size() >= fewest && numbers.front() < numbers.back() &&
         std::ranges::is_sorted(numbers, comes_before);
}

bool has_ties(AnyTensor const& tensor) {
  constexpr std::size_t enough = 1024;
  auto numbers = numbers_in(tensor, enough);
  std::ranges::sort(numbers, comes_before);
  auto const repeats = std::ranges::unique(numbers).size();
  return is_real(tensor.dtype()) ? repeats > 1 && repeats * 16 >= numbers.size() : repeats > 0;
}

bool is_distinct_on_purpose(AnyTensor const& tensor) {
  if (is_real(tensor.dtype())) return false;
  auto const [least, greatest] = range_of(tensor);
  // Among this many random ones, eight pairs are expected to be equal.
  auto const telling = static_cast<std::size_t>(4 * std::sqrt(greatest - least + 1));
  if (tensor.size() < telling) return false;
  auto numbers = numbers_in(tensor, 2 * telling);
  std::ranges::sort(numbers);
  return std::ranges::adjacent_find(numbers) == numbers.end();
}

}  // namespace benchdock::host
