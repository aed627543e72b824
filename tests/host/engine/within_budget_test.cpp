// A run with a budget: when it ends, and where its time goes.
#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

class WithinBudget : public EngineTest {
 protected:
  Results run_for(RunRequest request, Seconds budget) {
    request.budget = budget;
    auto const began = machine.now();
    auto results = run(request);
    taken = machine.now() - began;
    return results;
  }

  Seconds taken{};
};

TEST_F(WithinBudget, FiveSlowdownsAmongFourHundredAreFoundInTime) {
  auto before = copies({.cost_ns = 2e6, .process_deviation = 0.02}, 400);
  for (int i = 0; i < 400; i += 10) before[i].second.process_deviation = 0.08;
  auto after = before;
  std::set const planted{0, 77, 150, 263, 399};
  for (int const i : planted) after[i].second.cost_ns *= 1.1;
  auto const results = run_for(comparison_of(before, after), Seconds(300));
  EXPECT_TRUE(results.complete);
  EXPECT_THAT(taken.count(), testing::AllOf(testing::Gt(285), testing::Le(300)));
  for (int i = 0; i < 400; ++i) {
    auto const& comparison = results.comparisons.at(i);
    EXPECT_EQ(comparison.verdict == Verdict::slower, planted.contains(i)) << i;
    if (comparison.verdict != Verdict::unsure || comparison.ratio->high <= 1) continue;
    // There is no time for all the long runs, and without one there is no bound.
    EXPECT_TRUE(comparison.caveats.empty() || comparison.undecided);
    if (!comparison.caveats.empty()) continue;
    EXPECT_EQ(comparison.could_hide, comparison.ratio->high - 1);
    EXPECT_THAT(comparison.message, testing::HasSubstr("could still hide a slowdown of"));
  }
  // The noisy slowdowns have needed far more than an even share.
  EXPECT_GT(workers_of("demo/case150"), 2 * std::ssize(machine.started()) / 400);
}

TEST_F(WithinBudget, EveryLongRunIsDoneIfThereIsTimeForThem) {
  auto const cases = copies({.cost_ns = 2e6, .process_deviation = 0.03}, 50);
  EXPECT_EQ(outcome_of(run_for(comparison_of(cases, cases), Seconds(100))), RunOutcome::passed);
}

TEST_F(WithinBudget, ItEndsEarlyOnceAllIsSettled) {
  auto const results = run_for(comparison_of(copies({}, 3), copies({}, 3)), Seconds(600));
  EXPECT_LT(taken.count(), 5);
  EXPECT_EQ(outcome_of(results), RunOutcome::passed);
  EXPECT_FALSE(results.comparisons.at(0).could_hide);
}

TEST_F(WithinBudget, SlowSetUpsGetFewerRoundsSoThatAllGetALook) {
  auto const cases = copies({.process_deviation = 0.05, .setup = Seconds(2)}, 10);
  auto const results = run_for(comparison_of(cases, cases), Seconds(60));
  EXPECT_TRUE(results.complete);
  EXPECT_LE(taken.count(), 60);
  EXPECT_TRUE(results.comparisons.at(9).undecided);
}

TEST_F(WithinBudget, AnInstanceWithNoLookIsNoPassAndCanBeResumed) {
  auto const cases = copies({.setup = Seconds(2)}, 10);
  auto request = comparison_of(cases, cases);
  request.out = folder() / "out.json";
  try {
    run_for(request, Seconds(10));
    FAIL();
  } catch (RunError const& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("before the first look at 14 instances"));
    EXPECT_FALSE(error.results.complete);
    EXPECT_TRUE(error.is_saved);
  }
  request.resume = true;
  EXPECT_EQ(run_for(request, Seconds(600)).comparisons.size(), 10);
  EXPECT_EQ(workers_of("demo/case0"), 2);
}

TEST_F(WithinBudget, ItGoesWithSeveralJobs) {
  auto before = copies({.cost_ns = 2e6, .process_deviation = 0.03}, 12);
  before[5].second.is_threaded = true;
  auto after = before;
  for (int const i : {2, 5}) after[i].second.cost_ns *= 1.5;
  auto request = comparison_of(before, after);
  request.jobs = 3;
  auto const results = run_for(request, Seconds(40));
  EXPECT_LE(taken.count(), 40);
  for (int const i : {2, 5}) EXPECT_EQ(results.comparisons.at(i).verdict, Verdict::slower);
}

}  // namespace
}  // namespace benchdock::host
