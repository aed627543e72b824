// Work of the sorts that ordinary programs do: parsing, formatting, maps, copying and so on.
#pragma once

#include <span>

#include "workloads.hpp"

namespace calibration {

/// Makes Units from a function that does one unit. The unit's number is its argument.
template <class Unit>
Units repeating(Unit unit) {
  return [unit = std::move(unit), done = std::uint64_t{0}](std::int64_t units) mutable {
    std::uint64_t sum = 0;
    for (; units > 0; --units) sum += static_cast<std::uint64_t>(unit(done++));
    return sum;
  };
}

inline std::uint64_t scramble(std::uint64_t n) { return n * 0x9E3779B97F4A7C15U >> 32U; }

std::span<Kind const> ordinary_kinds();

/// Small loops of the program's own, whose speed is the most likely to depend on where they lie.
std::span<Kind const> loop_kinds();

}  // namespace calibration
