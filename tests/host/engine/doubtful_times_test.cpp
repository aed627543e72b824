// Warnings about times that do not mean what they seem to.
#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

using DoubtfulTimes = EngineTest;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(DoubtfulTimes, ABodyWhoseCostGrowsIsWarnedOfUnlessTheIterationsAreFixed) {
  auto request = run_of({{"scan", {.cost_ns = 10, .slice_deviation = 0.05, .growth_ns = 0.3}}});
  EXPECT_THAT(run(request).results.at(0).warnings,
              ElementsAre(HasSubstr("measure(make_input, body)")));
  request.selection.settings = {{"iterations", "50000"}};
  EXPECT_THAT(run(request).results.at(0).warnings, IsEmpty());
}

TEST_F(DoubtfulTimes, NoiseIsNotTakenForGrowth) {
  for (auto const& result :
       run(run_of(copies({.cost_ns = 5e6, .slice_deviation = 0.1}, 200))).results)
    EXPECT_THAT(result.warnings, IsEmpty());
}

TEST_F(DoubtfulTimes, CodeThatIsSlowInAFewProcessesIsWarnedOf) {
  auto request =
      comparison_of({{"x", {.cost_ns = 2e7}}}, {{"x", {.cost_ns = 2e7, .slow_worker_period = 8}}});
  request.selection.settings = {{"processes", "16"}};
  auto const results = run(request).results;
  EXPECT_THAT(results.at(0).warnings, IsEmpty());
  EXPECT_THAT(results.at(1).warnings,
              testing::Contains(HasSubstr("of its workers took over 3 times")));
}

TEST_F(DoubtfulTimes, ThreadsThatWaitLongForOtherProgramsAreWarnedOf) {
  auto const results = run(run_of({{"brief", {.is_threaded = true, .wait_factor = 0.05}},
                                   {"long", {.is_threaded = true, .wait_factor = 1}}}))
                           .results;
  EXPECT_THAT(results.at(0).warnings, IsEmpty());
  EXPECT_THAT(results.at(1).warnings, ElementsAre(HasSubstr("other programs for at least 50%")));
}

TEST_F(DoubtfulTimes, StarvedThreadsGetNoVerdictIfWorkHasMovedBetweenThem) {
  auto const verdict_of = [&](double cost_ns, double second_thread_share, double wait_factor = 1) {
    SimulatedCase const before{.is_threaded = true, .wait_factor = wait_factor};
    auto after = before;
    after.cost_ns = cost_ns;
    after.second_thread_share = second_thread_share;
    return run(comparison_of({{"x", before}}, {{"x", after}})).comparisons.at(0).verdict;
  };
  EXPECT_EQ(verdict_of(1e6, 0.5), Verdict::same);
  EXPECT_EQ(verdict_of(0.5e6, 0.5), Verdict::faster);
  EXPECT_EQ(verdict_of(2e6, 0.5), Verdict::slower);
  EXPECT_EQ(verdict_of(2e6, 0.75), Verdict::slower);  // more work, all on the second thread
  for (auto const cost_ns : {0.9e6, 1e6, 1.1e6}) {
    EXPECT_EQ(verdict_of(cost_ns, 0.1), Verdict::unsure) << cost_ns;
    EXPECT_EQ(verdict_of(cost_ns, 0.9), Verdict::unsure) << cost_ns;
  }
  EXPECT_EQ(verdict_of(3e6, 0.1), Verdict::slower);          // its first thread alone takes longer
  EXPECT_EQ(verdict_of(0.9e6, 0.1, 0.01), Verdict::faster);  // they hardly waited
}

}  // namespace
}  // namespace benchdock::host
