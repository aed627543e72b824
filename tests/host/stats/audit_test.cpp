// Tests the verdict on the costs of audited calls, with made-up costs.
#include "stats/audit.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace {

using benchdock::host::AuditedCall;
using benchdock::host::find_skipped_work;
using benchdock::host::needs_more_calls;

/// Counts the findings in 1000 runs of 24 calls each. `make` gets a uniform number for the run, and
/// a generator.
int count_findings(std::function<AuditedCall(double, std::mt19937&)> const& make,
                   bool is_final = true) {
  std::mt19937 random(1);
  int found = 0;
  for (int run = 0; run < 1000; ++run) {
    auto const of_run = std::uniform_real_distribution()(random);
    std::vector<AuditedCall> calls(24);
    for (auto& call : calls) call = make(of_run, random);
    found += find_skipped_work(calls, false, is_final) ? 1 : 0;
  }
  return found;
}

/// A lone call is within a few percent of its cost, and one in twenty is interrupted.
double noisy(double cost, std::mt19937& random) {
  return cost * std::lognormal_distribution(0.0, 0.03)(random) * (random() % 20 == 0 ? 5 : 1);
}

TEST(Audit, NoiseAloneIsNoFinding) {
  EXPECT_LE(count_findings(
                [](double, auto& random) { return AuditedCall{noisy(1e4, random), 1e4, 1e4}; }),
            1);
}

TEST(Audit, AGainOfAQuarterIsFoundButOnlyAtTheEnd) {
  auto const shirks = [](double, std::mt19937& random) {
    return AuditedCall{noisy(1e4, random), 7500, 7500};
  };
  EXPECT_EQ(count_findings(shirks), 1000);
  EXPECT_EQ(count_findings(shirks, false), 0);
}

TEST(Audit, SkippingInHalfOfTheWorkersIsFound) {
  EXPECT_GE(count_findings([](double, auto& random) {
              double const repeated = random() % 2 == 0 ? 1e3 : 1e4;
              return AuditedCall{noisy(1e4, random), repeated, repeated};
            }),
            990);
}

TEST(Audit, KnowingOnlyTheTimedInputIsFound) {
  EXPECT_EQ(count_findings(
                [](double, auto& random) { return AuditedCall{noisy(1e4, random), 1e4, 5e3}; }),
            1000);
}

TEST(Audit, AFewCallsShowOnlyAHugeGainOnTheTimedInput) {
  EXPECT_TRUE(find_skipped_work(std::vector(3, AuditedCall{1e5, 1e5, 1e3}), false, true));
  EXPECT_FALSE(find_skipped_work(std::vector(3, AuditedCall{1e5, 1e5, 1e4}), false, true));
}

TEST(Audit, AGainThatIsNotYetProvedAsksForMoreCalls) {
  EXPECT_TRUE(needs_more_calls(std::vector(2, AuditedCall{1.5e4, 1.5e4, 1e4}), false));
  EXPECT_TRUE(needs_more_calls(std::vector(9, AuditedCall{1e5, 1e5, 1e4}), false));
  EXPECT_FALSE(needs_more_calls(std::vector(2, AuditedCall{1.05e4, 1e4, 1e4}), false));
  EXPECT_FALSE(needs_more_calls(std::vector(24, AuditedCall{1e5, 1e5, 1e4}), false));
}

TEST(Audit, OneWorkerAloneShowsOnlyWhatNoBranchPredictorCouldGain) {
  // An honest sort on two threads, whose pool fell asleep in one worker.
  EXPECT_FALSE(find_skipped_work(std::vector(3, AuditedCall{23.6e3, 3.46e3, 3.46e3}), true, false));
  EXPECT_TRUE(find_skipped_work(std::vector(3, AuditedCall{35e3, 3.46e3, 3.46e3}), true, false));
}

TEST(Audit, KnowingItInHalfOfTheWorkersIsFound) {
  EXPECT_GE(count_findings([](double, auto& random) {
              return AuditedCall{noisy(1e4, random), 1e4, random() % 2 == 0 ? 1e3 : 1e4};
            }),
            990);
}

TEST(Audit, ASearchThatHappensToEndEarlyOnTheTimedInputIsSeldomAFinding) {
  EXPECT_LE(count_findings([](double timed, auto& random) {
              auto const cost = 1e4 * std::uniform_real_distribution()(random);
              return AuditedCall{cost, cost, 1e4 * timed};
            }),
            15);
}

}  // namespace
