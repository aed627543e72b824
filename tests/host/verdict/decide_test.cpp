// The verdict on given evidence.
#include "verdict/decide.hpp"

#include <gtest/gtest.h>

namespace benchdock::host {
namespace {

Verdict verdict_on(Estimate const& ratio, double threshold, std::vector<Caveat> caveats = {}) {
  return decide({.ratio = ratio, .caveats = std::move(caveats)}, {threshold}).verdict;
}

TEST(Decide, AChangeMustBeShownToExceedMostOfTheThreshold) {
  EXPECT_EQ(verdict_on({1.055, 0.008, 30}, 0.05), Verdict::unsure);
  EXPECT_EQ(verdict_on({1.055, 0.002, 30}, 0.05), Verdict::slower);
  EXPECT_EQ(verdict_on({1.055, 0.008, 30}, 0.01), Verdict::slower);
  EXPECT_EQ(verdict_on({0.945, 0.008, 30}, 0.05), Verdict::unsure);
  EXPECT_EQ(verdict_on({0.945, 0.002, 30}, 0.05), Verdict::faster);
  EXPECT_EQ(verdict_on({1.04, 0.001, 30}, 0.05), Verdict::same);
}

TEST(Decide, ACaveatWithdrawsOnlyTheVerdictsThatItPutsInDoubt) {
  using enum Verdict;
  auto const verdicts_with = [](Caveat caveat) {
    std::vector<Verdict> verdicts;
    for (double const ratio : {0.5, 1.0, 2.0})
      verdicts.push_back(verdict_on({ratio, 0.001, 30}, 0.01, {caveat}));
    return verdicts;
  };
  EXPECT_EQ(verdicts_with(Caveat::starved), std::vector({unsure, unsure, unsure}));
  EXPECT_EQ(verdicts_with(Caveat::short_runs), std::vector({unsure, unsure, slower}));
  EXPECT_EQ(verdicts_with(Caveat::one_layout), std::vector({faster, same, slower}));
  EXPECT_EQ(verdicts_with(Caveat::same_files), std::vector({faster, same, slower}));
}

TEST(Decide, TheSameNeedsTheSequentialBoundaryToo) {
  Estimate const ratio{1, 0.0035, 15};
  EXPECT_LT(interval_of(ratio).high, 1.01);
  EXPECT_EQ(verdict_on(ratio, 0.01), Verdict::unsure);
  EXPECT_EQ(verdict_on(ratio, 0.015), Verdict::same);
  EXPECT_EQ(verdict_on(ratio, 1.5), Verdict::same);
}

TEST(Decide, AWithdrawnVerdictHasNoBoundAndIsUndecided) {
  Policy const gate{.is_gate = true, .max_hidden = 0.1};
  EXPECT_FALSE(decide({.ratio = {1, 0.02, 15}}, gate).is_undecided);
  EXPECT_TRUE(decide({.ratio = {1, 0.05, 15}}, gate).is_undecided);
  EXPECT_TRUE(decide({.ratio = {1}}, gate).is_undecided);
  auto const starved = decide({.ratio = {1, 0.02, 15}, .caveats = {Caveat::starved}}, gate);
  EXPECT_TRUE(starved.is_undecided);
  EXPECT_FALSE(starved.could_hide);
}

TEST(Decide, AnExactMetricNeedsNoIntervalAndMoreMayBeBetter) {
  auto const of_hits = [](double ratio, Better better = Better::higher) {
    return decide({.metric = {"hits", "", better}, .ratio = {ratio}, .is_exact = true}, {});
  };
  EXPECT_EQ(of_hits(0.9).verdict, Verdict::worse);
  EXPECT_DOUBLE_EQ(of_hits(0.9).ratio.estimate, 0.9);
  EXPECT_EQ(of_hits(1.1).verdict, Verdict::better);
  EXPECT_EQ(of_hits(1.0).verdict, Verdict::same);
  EXPECT_EQ(of_hits(0.9, Better::unknown).verdict, Verdict::worse);
  EXPECT_EQ(of_hits(1.1, Better::unknown).verdict, Verdict::worse);
  EXPECT_EQ(decide({.ratio = {1.1}}, {}).verdict, Verdict::unsure);
}

}  // namespace
}  // namespace benchdock::host
