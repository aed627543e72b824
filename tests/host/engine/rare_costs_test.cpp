// Costs that short workers end too soon to meet, or that only some processes have.
#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

class RareCosts : public EngineTest {
 protected:
  static SimulatedCase usual(double cost_ns = 1e4) {
    return {.cost_ns = cost_ns, .process_deviation = 0.003, .slice_deviation = 0.01};
  }

  static SimulatedCase flushing(SimulatedCase behaviour, double seconds, double share = 0.1) {
    behaviour.flush_period = Seconds(seconds);
    behaviour.flush_share = share;
    return behaviour;
  }

  Results compare(SimulatedCase const& before, SimulatedCase const& after,
                  std::optional<Seconds> budget = {}) {
    auto request = comparison_of({{"x", before}}, {{"x", after}});
    request.budget = budget;
    return run(request);
  }

  Verdict verdict_on(SimulatedCase const& before, SimulatedCase const& after) {
    return compare(before, after).comparisons.at(0).verdict;
  }
};

using ErrorRatesOfRareCosts = RareCosts;

TEST_F(RareCosts, ACostThatComesOnceInHalfOfTheTimeIsSlower) {
  for (double const cost_ns : {1e4, 1e6, 8e6}) {
    for (double const seconds : {0.015, 0.03, 0.05, 0.12, 0.26, 0.4, 0.48}) {
      EXPECT_EQ(verdict_on(usual(cost_ns), flushing(usual(cost_ns), seconds)), Verdict::slower)
          << cost_ns << " ns, every " << seconds << " s";
    }
  }
}

TEST_F(ErrorRatesOfRareCosts, TheLuckOfAProcessDoesNotHideOne) {
  auto noisy = usual();
  noisy.process_deviation = 0.08;
  for (int trial = 0; trial < 10; ++trial)
    EXPECT_EQ(verdict_on(noisy, flushing(noisy, 0.2, 0.2)), Verdict::slower);
}

TEST_F(RareCosts, SpreadingOneOverTheIterationsIsFasterAlthoughEachIsSlower) {
  EXPECT_EQ(verdict_on(flushing(usual(), 0.2, 0.5), usual(1.1e4)), Verdict::faster);
}

TEST_F(RareCosts, OneThatBothSidesHaveCostsOnlyALongRun) {
  auto const began = machine.now();
  EXPECT_EQ(verdict_on(flushing(usual(), 0.2), flushing(usual(), 0.2)), Verdict::same);
  EXPECT_LT(machine.now() - began, Seconds(3));
}

TEST_F(RareCosts, AlsoRansGetNoLongRunUnlessTheFastestHasOne) {
  auto field = usual();
  for (int i = 0; i < 8; ++i) field.variants.emplace_back("v" + std::to_string(i), 1 + 0.3 * i);
  auto const rank = [&](SimulatedCase const& behaviour) {
    auto request = run_of({{"x", behaviour}});
    request.selection.manifests = {write("m.yaml", "benchmarks: [{case: demo/x, baseline: best}]")};
    return run(request).results;
  };
  auto const began = machine.now();
  EXPECT_EQ(rank(field).at(0).rank, 1);
  EXPECT_LT(machine.now() - began, Seconds(2));  // Eight long runs alone would take 4 s.

  // The also-rans miss the long rounds that a contender needs, and still get their times.
  field.variants.emplace_back("near", 1.001);
  field.flushing_variant = "near";
  auto const with_contender = rank(flushing(field, 0.2, 1.0));
  EXPECT_EQ(with_contender.at(0).rank, 1);
  EXPECT_GT(with_contender.at(8).time_ns.value().estimate, 1.5e4);
  EXPECT_NEAR(with_contender.at(7).time_ns.value().estimate, 3.1e4, 2e3);
  field.variants.pop_back();

  field.flushing_variant = "v0";
  auto const results = rank(flushing(field, 0.2, 1.0));
  EXPECT_EQ(results.at(1).rank, 1);
  EXPECT_GT(results.at(0).time_ns.value().estimate, 1.5e4);
}

TEST_F(RareCosts, OneThatTakesARatioPastTheThresholdIsNotExcused) {
  auto request = comparison_of({{"x", usual()}}, {{"x", flushing(usual(1.04e4), 0.1, 0.025)}});
  request.selection.settings = {{"threshold", "5%"}};
  EXPECT_EQ(run(request).comparisons.at(0).verdict, Verdict::slower);
}

TEST_F(RareCosts, ABaselineThatFailsOnlyInItsLongRunDoesNotLetASlowdownPass) {
  auto leaking = usual();
  leaking.status = Status::crashed;
  leaking.fails_from_worker = 9;
  auto const results = compare(leaking, usual(1.3e4));
  EXPECT_EQ(outcome_of(results), RunOutcome::regressed);
  EXPECT_THAT(results.results.at(0).warnings,
              testing::ElementsAre(testing::HasSubstr("failed in a long run")));
}

TEST_F(RareCosts, ABaselineThatFailsOnlyInItsLongRunCanBeMendedButIsNotTheSame) {
  auto leaking = usual();
  leaking.process_deviation = 0;
  auto const mended = leaking;
  leaking.status = Status::crashed;
  leaking.fails_from_worker = 9;
  auto const results = compare(leaking, mended);
  EXPECT_EQ(outcome_of(results), RunOutcome::passed);
  EXPECT_EQ(results.comparisons.at(0).verdict, Verdict::unsure);
  EXPECT_TRUE(results.comparisons[0].has(Caveat::baseline_failed));
}

TEST_F(RareCosts, ABudgetTooShortForALongRunLeavesTheRunUndecided) {
  auto request = comparison_of({{"x", usual()}}, {{"x", flushing(usual(), 0.2)}});
  request.budget = Seconds(1);
  request.out = folder() / "out.json";
  auto const cut_off = run(request);
  EXPECT_EQ(cut_off.comparisons.at(0).verdict, Verdict::unsure);
  EXPECT_THAT(cut_off.comparisons[0].message, testing::HasSubstr("lacks the long run"));
  EXPECT_FALSE(cut_off.comparisons[0].could_hide);
  EXPECT_EQ(outcome_of(cut_off), RunOutcome::undecided);

  request.budget = Seconds(60);
  request.resume = true;
  auto const resumed = run(request);
  ASSERT_EQ(resumed.comparisons.size(), 1);
  EXPECT_EQ(resumed.comparisons[0].verdict, Verdict::slower);
}

TEST_F(ErrorRatesOfRareCosts, ASlowProcessThatWasSeenIsNeverTrimmedIntoTheSame) {
  auto seeded = usual(4e6);
  seeded.slow_process_chance = 0.15;
  int seen = 0;
  for (int trial = 0; trial < 20; ++trial) {
    auto const results = compare(usual(4e6), seeded);
    auto const& ratio = results.comparisons.at(0).ratio.value();
    EXPECT_NEAR(results.results[1].time_ns.value().estimate,
                results.results[0].time_ns.value().estimate * ratio.estimate, 1e-3);
    if (std::ranges::max(results.results[1].samples_ns) < 8e6) continue;
    ++seen;
    EXPECT_NE(outcome_of(results), RunOutcome::passed);
  }
  EXPECT_GE(seen, 10);
}

}  // namespace
}  // namespace benchdock::host
