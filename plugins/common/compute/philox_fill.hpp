// Computes many Philox blocks at once, with the widest vectors that the CPU has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace compute {

/// Writes the bytes of philox::block(seed, first + i, stream) for each i below `blocks`.
void philox_fill(std::uint64_t seed, std::uint64_t first, std::uint64_t stream, std::size_t blocks,
                 void* out);

/// Fills `out` with uniform floats: philox::to_float of each word of the blocks from `first` on.
void fill_uniform(std::uint64_t seed, std::uint64_t first, std::uint64_t stream,
                  std::span<float> out);

}  // namespace compute
