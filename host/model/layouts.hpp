// The numbers that linking, measuring and estimating agree on for code layouts.
#pragma once

#include <cstddef>

namespace benchdock::host {

/// A sweep is this many layouts in a row, in which each function takes each of the four 16-byte
/// offsets within a 64-byte line once.
inline constexpr std::size_t sweep_length = 4;

inline constexpr std::size_t default_layouts = 16;
inline constexpr std::size_t max_layouts = 256;

}  // namespace benchdock::host
