// The fit of levels, against what can be worked out by hand or by brute force.
#include "stats/levels.hpp"

#include <gtest/gtest.h>

#include <random>

namespace benchdock::host {
namespace {

TEST(Levels, ErrorsAddUpAlongAChainAndAnExactRiseAddsNone) {
  auto const levels = fit_levels(std::vector<Rise>{{0, 1, 0.5, 4}, {1, 3, 0, 0}, {3, 4, -2, 9}});
  ASSERT_EQ(levels.size(), 4);
  EXPECT_EQ(levels[2].node, 3);
  EXPECT_EQ(levels[2].value, 0.5);
  EXPECT_EQ(levels[2].variance, 4);
  EXPECT_DOUBLE_EQ(levels[3].value, -1.5);
  EXPECT_DOUBLE_EQ(levels[3].variance, 13);
}

TEST(Levels, ALongRiseTiesTheChainDown) {
  auto const levels = fit_levels(std::vector<Rise>{{0, 1, 1, 1}, {1, 2, 1, 1}, {0, 2, 0.5, 1}});
  EXPECT_DOUBLE_EQ(levels[1].value, 0.5);
  EXPECT_DOUBLE_EQ(levels[2].value, 1);
  EXPECT_DOUBLE_EQ(levels[2].variance, 2.0 / 3);
}

TEST(Levels, ALongRiseAlsoNarrowsWhatLiesWithinIt) {
  std::vector<Rise> const rises{{0, 1, 1, 1}, {1, 2, 1, 1}, {2, 3, 1, 1}, {0, 3, 3, 1}};
  EXPECT_DOUBLE_EQ(fit_between(rises, 1, 3).value, 2);
  EXPECT_DOUBLE_EQ(fit_between(rises, 1, 3).variance, 1);
}

TEST(Levels, RisesThatDisagreeWidenTheVariance) {
  EXPECT_DOUBLE_EQ(fit_levels(std::vector<Rise>{{0, 1, 10, 1}, {0, 1, 0, 1}})[1].variance, 25);
}

TEST(Levels, NodesThatNothingJoinsHaveOriginsOfTheirOwn) {
  auto const levels = fit_levels(std::vector<Rise>{{5, 7, 1, 1}, {6, 8, 2, 1}});
  EXPECT_EQ(levels[2].origin, 5);
  EXPECT_EQ(levels[3].origin, 6);
  EXPECT_EQ(levels[3].value, 2);
}

TEST(Levels, TheWeightedResidualsAtEachNodeCancel) {
  constexpr std::size_t nodes = 40;
  std::mt19937 random(7);
  std::uniform_real_distribution<double> number(0.1, 2);
  std::vector<Rise> rises;
  for (std::size_t to = 1; to < nodes; ++to) {
    for (auto const from : {to - 1, random() % to})
      rises.push_back({from, to, number(random), number(random)});
  }
  auto const levels = fit_levels(rises);
  std::vector<double> pulls(nodes);
  for (auto const& [from, to, value, variance] : rises) {
    auto const pull = (levels[to].value - levels[from].value - value) / variance;
    pulls[to] += pull;
    pulls[from] -= pull;
  }
  for (auto const pull : pulls) EXPECT_NEAR(pull, 0, 1e-9);
}

}  // namespace
}  // namespace benchdock::host
