// Loops that do nothing but arithmetic, or nothing but loads, on the widest vectors that there are.
#pragma once

#include <cstdint>
#include <span>

namespace cpu_limits {

/// Adds 1 to each lane of some vectors, `steps` times, by multiply-adds. `one` must be 1. Returns
/// the sum of the lanes, which is the number of those multiply-adds.
double multiply_add_float32(std::int64_t steps, float one);
double multiply_add_float64(std::int64_t steps, double one);

/// Returns the exclusive or of all the words. It reads them from start to end, or as several
/// streams side by side, which keeps more loads from memory in flight.
std::uint64_t read_words(std::span<std::uint64_t const> words, bool side_by_side);

}  // namespace cpu_limits
