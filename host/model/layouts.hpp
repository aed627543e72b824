// The numbers that linking, measuring and estimating agree on for code layouts.
#pragma once

#include <algorithm>
#include <cstddef>

namespace benchdock::host {

/// A sweep is this many layouts in a row, in which each function takes each of the four 16-byte
/// offsets within a 64-byte line once.
inline constexpr std::size_t sweep_length = 4;

inline constexpr std::size_t default_layouts = 16;
inline constexpr std::size_t max_layouts = 256;

/// Returns the number of layouts after which two files, or two sides, start to repeat their luck.
/// One that has a single layout sets no limit; it is reported apart.
constexpr std::size_t common_layouts(std::size_t one, std::size_t other) {
  return one == 1 || other == 1 ? std::max(one, other) : std::min(one, other);
}

}  // namespace benchdock::host
