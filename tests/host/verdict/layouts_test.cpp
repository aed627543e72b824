// Error rates when each layout has its own luck, on each side.
#include "stats/layouts.hpp"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>

#include "verdict/sequential.hpp"

namespace benchdock::host {
namespace {

struct LayoutScenario {
  double change = 0;
  double layout_deviation = 0;
  double process_deviation = 0.005;
  /// The cost at each offset of a sweep. The candidate's are those of the baseline, one step later.
  std::array<double, 4> offsets{1, 1, 1, 1};
};

/// Counts the verdicts of 400 comparisons, each of a new pair of builds with 16 layouts.
std::map<Verdict, int> verdicts_of(LayoutScenario const& scenario) {
  std::mt19937_64 random(5);
  std::normal_distribution normal;
  std::map<Verdict, int> verdicts;
  for (int trial = 0; trial < 400; ++trial) {
    std::array<std::array<double, 16>, 2> costs{};
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t layout = 0; layout < 16; ++layout) {
        costs[side][layout] = (1 + side * scenario.change) * scenario.offsets[(layout + side) % 4] *
                              (1 + scenario.layout_deviation * normal(random));
      }
    }
    std::vector<Samples> sides(2, {.layouts = {16}});
    SequentialComparison const comparison{{{sides.data()}, {&sides[1]}}};
    for (std::size_t round = 0;
         round % 4 != 0 || next_shares(comparison, round < 64 ? Patience::while_unsure
                                                              : Patience::while_at_stake)[1] > 0;
         ++round) {
      for (std::size_t side = 0; side < 2; ++side) {
        auto const cost =
            costs[side][round % 16] * (1 + scenario.process_deviation * normal(random));
        sides[side].series.push_back(Turns(2, {cost, 1}));
      }
    }
    ++verdicts[rankings(comparison)[1]->decision.verdict];
  }
  return verdicts;
}

TEST(ErrorRatesOfLayouts, MoreRoundsDoNotTurnTheLuckOfSixteenLayoutsIntoAVerdict) {
  auto verdicts = verdicts_of({.layout_deviation = 0.05});
  EXPECT_LE(verdicts[Verdict::slower] + verdicts[Verdict::faster], 4);
}

TEST(ErrorRatesOfLayouts, ALoopThatMovesWithinItsFunctionIsTheSame) {
  auto verdicts = verdicts_of({.layout_deviation = 0.003, .offsets = {1, 1, 1, 1.67}});
  EXPECT_LE(verdicts[Verdict::slower] + verdicts[Verdict::faster], 4);
  EXPECT_GE(verdicts[Verdict::same], 380);
}

TEST(ErrorRatesOfLayouts, TwoPercentIsFoundBesideAFarLargerEffectOfTheOffset) {
  EXPECT_GE(verdicts_of({0.02, 0.003, 0.005, {1, 1, 1, 1.67}})[Verdict::slower], 380);
}

TEST(LayoutEstimates, AMissingRoundDoesNotTiltTheMean) {
  Series series;
  for (std::size_t round = 0; round < 12; ++round)
    series.push_back({{round % 4 == 0 ? 2.0 : 1.0, 1}});
  series[0].clear();
  EXPECT_DOUBLE_EQ(estimate_time(series, 16).value, 1.25);
}

TEST(LayoutEstimates, DriftIsNoDependenceOnLayoutButOneSlowLayoutIs) {
  Series series;
  for (std::size_t round = 0; round < 32; ++round)
    series.push_back({{1 + 0.1 * std::sin(round * round), 1}});
  EXPECT_FALSE(layout_range(series, 16));
  for (std::size_t const round : {5, 21}) series[round][0].time_ns *= 3;
  auto const range = layout_range(series, 16).value_or(std::pair(1, 1));
  EXPECT_NEAR(range.second / range.first, 3, 0.6);
}

}  // namespace
}  // namespace benchdock::host
