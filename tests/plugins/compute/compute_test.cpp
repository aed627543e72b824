// Tests the vectorised Philox and the sharing of ranges between threads.
#include <atomic>
#include <cstring>
#include <thread>

#include "common/compute/philox_fill.hpp"
#include "common/compute/threads.hpp"
#include "common/random/philox.hpp"
#include "plugins/compute/each_target.hpp"

namespace {

TEST(PhiloxFill, GivesTheScalarBlocksAcrossACarryInThePosition) {
  constexpr std::uint64_t seed = 0xFEDCBA98F6543210;
  constexpr std::uint64_t first = 0xFFFFFFF0;
  constexpr std::uint64_t stream = 0x123456789;
  for_each_target([] {
    for (std::size_t const count : {0, 1, 7, 64, 101}) {
      std::vector<std::uint64_t> pairs(2 * count + 1, 42);
      compute::philox_fill(seed, first, stream, count, pairs.data());
      for (std::size_t i = 0; i < 2 * count; ++i) {
        ASSERT_EQ(pairs[i], philox::block(seed, first + i / 2, stream).pair(i % 2)) << i;
      }
      EXPECT_EQ(pairs.back(), 42);
    }
  });
}

TEST(ForRanges, CoversEachIndexOnceWithEitherSharing) {
  for (int const threads : {1, 2, 1000}) {
    std::vector<std::atomic<int>> visits(1001);
    for (auto const sharing : {compute::Sharing::balanced, compute::Sharing::fixed}) {
      compute::for_ranges(threads, sharing, std::ssize(visits),
                          [&](std::int64_t begin, std::int64_t end) {
                            for (; begin < end; ++begin) ++visits[begin];
                          });
    }
    for (auto const& count : visits) ASSERT_EQ(count, 2);
  }
}

TEST(ForRanges, StaysOnTheCallersThreadWhenGivenOne) {
  auto const caller = std::this_thread::get_id();
  compute::for_ranges(1, compute::Sharing::balanced, 1000,
                      [&](auto, auto) { EXPECT_EQ(std::this_thread::get_id(), caller); });
}

}  // namespace
