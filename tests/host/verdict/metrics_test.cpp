// Counts the verdicts on made-up readings, whose true change is known.
#include <gtest/gtest.h>

#include <random>

#include "verdict/metric_evidence.hpp"

namespace benchdock::host {
namespace {

/// Looks after each of 40 rounds, and returns the first verdict that is settled.
Verdict verdict_on_noise(double before, double after, double noise, Policy const& policy,
                         std::mt19937_64& random, double resolution = 0) {
  std::normal_distribution<double> luck(0, noise);
  std::array<Samples, 2> sides;
  auto verdict = Verdict::unsure;
  for (std::size_t round = 0; round < 40 && verdict == Verdict::unsure; ++round) {
    for (auto& side : sides) {
      side.begin_round(round);
      side.add_reading("m", {(&side == sides.data() ? before : after) + luck(random), resolution});
    }
    verdict = decide(evidence_on({"m"}, sides[0], sides[1]).value().evidence, policy).verdict;
  }
  return verdict;
}

TEST(MetricEvidence, MoreMetricsDoNotMeanMoreFalseAlarms) {
  // The bound is 10 in 2000 comparisons. Unshared, these would have about 30.
  for (double const mean : {100.0, 0.0}) {
    std::mt19937_64 random(1);
    int alarms = 0;
    for (int metric = 0; metric < 8 * 2000; ++metric)
      alarms += is_change(verdict_on_noise(mean, mean, 5, {.threshold = 0, .metrics = 8}, random))
                    ? 1
                    : 0;
    EXPECT_LE(alarms, 10) << mean;
  }
}

TEST(MetricEvidence, ADifferenceIsExactOnlyOnceItHasRepeatedItself) {
  std::array<Samples, 2> sides;
  std::vector<Verdict> verdicts;
  for (std::size_t round = 0; round < 4; ++round) {
    for (auto& side : sides) {
      side.begin_round(round);
      side.add_reading("m", {&side == sides.data() ? 20.0 : 21.0});
    }
    verdicts.push_back(decide(evidence_on({"m"}, sides[0], sides[1]).value().evidence, {}).verdict);
  }
  EXPECT_EQ(verdicts,
            (std::vector{Verdict::unsure, Verdict::unsure, Verdict::unsure, Verdict::worse}));
}

TEST(MetricEvidence, AChangeIsFoundOnEitherSideOfZero) {
  std::mt19937_64 random(1);
  for (auto const& [before, after] :
       {std::pair(100, 110), {0, 10}, {-5, 5}, {-110, -100}, {-10, 0}}) {
    EXPECT_EQ(verdict_on_noise(before, after, 1, {.metrics = 5}, random), Verdict::worse) << before;
    EXPECT_EQ(verdict_on_noise(after, before, 1, {.metrics = 5}, random), Verdict::better)
        << before;
  }
}

TEST(MetricEvidence, AChangeWithinTheSourcesResolutionIsTheSame) {
  std::mt19937_64 random(1);
  EXPECT_EQ(verdict_on_noise(100, 110, 0.1, {}, random, 20), Verdict::same);
  EXPECT_EQ(verdict_on_noise(0, 10, 0.1, {}, random, 20), Verdict::same);
  EXPECT_EQ(verdict_on_noise(100, 130, 0.1, {}, random, 20), Verdict::worse);
}

}  // namespace
}  // namespace benchdock::host
