// The bodies that both benchdock and Google Benchmark time.
#pragma once

#include <cstdint>

/// A chain of that many multiplications, each waiting for the last.
inline std::uint64_t multiply_along(std::uint64_t x, std::int64_t steps) {
  for (; steps > 0; --steps) x = x * x + 1;
  return x;
}

inline constexpr std::int64_t suite_size = 100;
inline constexpr std::int64_t steps_for_each_case = 50;
