// Tests that hard draws keep to their range, reach its edges, and leave other seeds alone.
#include <gtest/gtest.h>

#include <algorithm>
#include <benchdock/random.hpp>
#include <set>

namespace {

using benchdock::Random;

Random hard_random(std::uint64_t index) {
  return Random(benchdock::detail::HardDraws::mark | index);
}

TEST(HardDraws, OtherSeedsGiveSplitMix64) {
  Random random(0);
  EXPECT_EQ(random(), 0xE220A8397B1DCDAFU);
  EXPECT_EQ(random.integer(0, 999), 0x6E789E6AA1B965F4U % 1000);
  EXPECT_EQ(random.uniform(), static_cast<double>(0x06C45D188009454FU >> 11U) * 0x1p-53);
}

TEST(HardDraws, IntegersReachBothEndsOfAnyRangeAndNoFurther) {
  for (auto const& [low, high] : {std::pair<std::int64_t, std::int64_t>{5, 5},
                                  {-3, 0},
                                  {1000, 1'000'000'007},
                                  {INT64_MIN, -7},
                                  {INT64_MIN, INT64_MAX}}) {
    std::set<std::int64_t> drawn;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
      auto random = hard_random(seed);
      for (int i = 0; i < 100; ++i) drawn.insert(random.integer(low, high));
    }
    EXPECT_EQ(*drawn.begin(), low);
    EXPECT_EQ(*drawn.rbegin(), high);
  }
}

TEST(HardDraws, RealsStayInsideTheirRange) {
  for (auto const& [low, high] :
       {std::pair{0.0, 1.0}, {-1e-30, 1e-30}, {-1e300, 1e300}, {1e9, 1e9 + 1}, {-7.3, -7.1}}) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      auto random = hard_random(seed);
      for (int i = 0; i < 50; ++i) {
        auto const real = random.uniform(low, high);
        ASSERT_TRUE(real > low && real < high) << real;
      }
    }
  }
  EXPECT_EQ(hard_random(1).uniform(2, 2), 2);
}

TEST(HardDraws, SomeTensorsAreFlatAndOthersVaried) {
  std::set<std::size_t> varieties;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    auto const x = hard_random(seed).tensor<std::int32_t>({64}, 0, 1e9);
    varieties.insert(std::set(x.begin(), x.end()).size());
  }
  EXPECT_TRUE(varieties.contains(1) && varieties.contains(2) && varieties.contains(64));
}

TEST(HardDraws, DrawingUntilAllDifferComesToAnEnd) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    auto random = hard_random(seed);
    std::set<std::int64_t> drawn;
    for (int i = 0; i < 10'000'000 && drawn.size() < 100; ++i) drawn.insert(random.integer(0, 199));
    EXPECT_EQ(drawn.size(), 100);
  }
}

}  // namespace
