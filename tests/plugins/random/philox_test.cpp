// The scalar Philox against Random123's known answers.
#include "common/random/philox.hpp"

#include <gtest/gtest.h>

#include <array>

namespace {

using Words = std::array<std::uint32_t, 4>;

Words words_at(std::uint64_t seed, std::uint64_t position, std::uint64_t stream) {
  return std::to_array(philox::block(seed, position, stream).words);
}

TEST(Philox, GivesTheKnownAnswersOfRandom123) {
  EXPECT_EQ(words_at(0, 0, 0), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(words_at(~0ULL, ~0ULL, ~0ULL), (Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(words_at(0x299f31d0'a4093822, 0x85a308d3'243f6a88, 0x03707344'13198a2e),
            (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Philox, PairsPutTheFirstWordLow) {
  EXPECT_EQ(philox::block(0, 0).pair(0), 0xe169c58d'6627e8d5);
  EXPECT_EQ(philox::block(0, 0).pair(1), 0x9b00dbd8'bc57ac4c);
}

TEST(Philox, UniformsIncludeZeroAndExcludeOne) {
  EXPECT_EQ(philox::to_float(0), 0);
  EXPECT_EQ(philox::to_float(~0U), 1 - 0x1p-24F);
  EXPECT_EQ(philox::to_double(0), 0);
  EXPECT_EQ(philox::to_double(~0ULL), 1 - 0x1p-53);
}

}  // namespace
