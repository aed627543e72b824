// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), for the CPU and for CUDA kernels.
#pragma once

#include <cstdint>

#include "common/host_device.hpp"

namespace philox {

inline constexpr int rounds = 10;
inline constexpr std::uint32_t multiplier0 = 0xD2511F53;
inline constexpr std::uint32_t multiplier1 = 0xCD9E8D57;
inline constexpr std::uint32_t key_step0 = 0x9E3779B9;
inline constexpr std::uint32_t key_step1 = 0xBB67AE85;

struct Block {
  std::uint32_t words[4];

  /// Returns words 0 and 1 (index 0) or words 2 and 3 (index 1), with the first as the low half.
  BENCHDOCK_HOST_DEVICE constexpr std::uint64_t pair(int index) const {
    return words[2 * index] | std::uint64_t{words[2 * index + 1]} << 32U;
  }
};

/// Returns the 128 random bits at a position. The seed is the key; `position` is the low half of
/// the counter and `stream` the high half, so each stream is an independent sequence.
BENCHDOCK_HOST_DEVICE constexpr Block block(std::uint64_t seed, std::uint64_t position,
                                            std::uint64_t stream = 0) {
  using Word = std::uint32_t;
  Block x{{Word(position), Word(position >> 32U), Word(stream), Word(stream >> 32U)}};
  auto key0 = Word(seed);
  auto key1 = Word(seed >> 32U);
  for (int round = 0; round < rounds; ++round, key0 += key_step0, key1 += key_step1) {
    std::uint64_t const product0 = std::uint64_t{multiplier0} * x.words[0];
    std::uint64_t const product1 = std::uint64_t{multiplier1} * x.words[2];
    x = {{Word(product1 >> 32U) ^ x.words[1] ^ key0, Word(product1),
          Word(product0 >> 32U) ^ x.words[3] ^ key1, Word(product0)}};
  }
  return x;
}

/// Converts the high 24 bits to a uniform number in [0, 1).
BENCHDOCK_HOST_DEVICE constexpr float to_float(std::uint32_t bits) {
  return static_cast<float>(bits >> 8U) * 0x1p-24F;
}

/// Converts the high 53 bits to a uniform number in [0, 1).
BENCHDOCK_HOST_DEVICE constexpr double to_double(std::uint64_t bits) {
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

}  // namespace philox
