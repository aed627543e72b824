// The winners of `benchdock tune`. Tune again instead of editing this file.
// benchdock: 1.1.0
// date: 2027-01-02T08:24:46Z
// processor: AMD EPYC
// compiler: GCC 12.2.0
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

namespace tuned {
namespace detail {

// Each returns 1 for equal values. Numbers are as far apart as their ratio.
constexpr double apart(double a, double b) {
  return a == b ? 1 : a > 0 && b > 0 ? (a > b ? a / b : b / a) : 1e6;
}
constexpr double apart(std::string_view a, std::string_view b) { return a == b ? 1 : 1e30; }

template <std::size_t Count, std::size_t Index = 0, class Function>
constexpr decltype(auto) with_constant([[maybe_unused]] std::size_t index, Function& function) {
  if constexpr (Index + 1 < Count) {
    if (index != Index) return with_constant<Count, Index + 1>(index, function);
  }
  return function(std::integral_constant<std::size_t, Index>());
}

}  // namespace detail

// accumulate_n_limits/blocking
namespace blocking {

struct Choice {
  std::string_view variant;
  std::int64_t inputs_per_pass;
  std::int64_t block_bytes;
  std::int64_t strip_bytes;
};

struct Shape {
  std::int64_t bytes;
  std::int64_t inputs;
  std::size_t choice = 0;  // an index into `choices`
};

inline constexpr Choice choices[] = {
    {"inputs_per_pass:3/block_bytes:4096/strip_bytes:128", 3, 4096, 128},
    {"inputs_per_pass:3/block_bytes:8192/strip_bytes:128", 3, 8192, 128},
    {"inputs_per_pass:10/block_bytes:16384/strip_bytes:128", 10, 16384, 128},
    {"inputs_per_pass:16/block_bytes:16384/strip_bytes:512", 16, 16384, 512},
    {"inputs_per_pass:10/block_bytes:16384/strip_bytes:512", 10, 16384, 512},
};

inline constexpr Shape shapes[] = {
    {8192, 10, 0},   {8192, 300, 1},   {65536, 10, 2},
    {65536, 300, 3}, {1048576, 10, 3}, {1048576, 300, 4},
};

// Returns the index of the choice for the tuned shape that is nearest to this one.
constexpr std::size_t index_for([[maybe_unused]] Shape const& shape) {
  std::size_t index = 0;
  double least = 0;
  for (Shape const& tuned : shapes) {
    double const distance =
        1.0 * detail::apart(static_cast<double>(shape.bytes), static_cast<double>(tuned.bytes)) *
        detail::apart(static_cast<double>(shape.inputs), static_cast<double>(tuned.inputs));
    if (least > 0 && distance >= least) continue;
    least = distance;
    index = tuned.choice;
  }
  return index;
}

constexpr Choice const& choose(Shape const& shape) { return choices[index_for(shape)]; }

// Calls `function` with that index as a constant, so that `choices[index]` can fill in a template.
template <class Function>
constexpr decltype(auto) dispatch(Shape const& shape, Function&& function) {
  return detail::with_constant<5>(index_for(shape), function);
}

}  // namespace blocking

}  // namespace tuned
