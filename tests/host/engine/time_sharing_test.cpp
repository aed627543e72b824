// Where a comparison's time goes: to the instances that are in doubt.
#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

using TimeSharing = EngineTest;
using ErrorRatesOfTimeSharing = EngineTest;

TEST_F(ErrorRatesOfTimeSharing, OneSlowdownBehindASlowSetUpFailsASuiteOfTwoHundredEveryTime) {
  auto before = copies({.cost_ns = 2e7, .process_deviation = 0.002}, 200);
  before[0].second = {.cost_ns = 2e7, .process_deviation = 0.08, .setup = Seconds(0.5)};
  auto after = before;
  after[0].second.cost_ns *= 1.3;
  auto const request = comparison_of(before, after);
  for (int suite = 0; suite < 20; ++suite)
    EXPECT_EQ(run(request).comparisons.at(0).verdict, Verdict::slower);
}

TEST_F(TimeSharing, ATenfoldSlowdownIsSettledWithOneProcessAndNoTime) {
  auto request = comparison_of({{"x", {.cost_ns = 1e3}}}, {{"x", {.cost_ns = 1e4}}});
  request.selection.settings = {{"processes", "1"}, {"time", "1us"}};
  EXPECT_EQ(run(request).comparisons.at(0).verdict, Verdict::slower);
}

TEST_F(TimeSharing, ASlowSetUpThatHasNotChangedGetsNoOvertime) {
  SimulatedCase const slow{.process_deviation = 0.001, .setup = Seconds(20)};
  run(comparison_of({{"x", slow}}, {{"x", slow}}));
  EXPECT_EQ(workers_of("demo/x"), 2 * (8 + 1));  // two sweeps, and the long run
}

TEST_F(ErrorRatesOfTimeSharing, ASlowdownInNoiseGetsTheRoundsThatShowIt) {
  auto before = copies({.cost_ns = 2e7}, 11);
  before[0].second.process_deviation = 0.1;
  auto after = before;
  after[0].second.cost_ns *= 1.05;
  auto const request = comparison_of(before, after);
  int found = 0;
  for (int trial = 0; trial < 60; ++trial)
    found += run(request).comparisons.at(0).verdict == Verdict::slower;
  // It takes about 250 rounds, and the allowance has room for 40.
  EXPECT_GE(found, 25);
}

}  // namespace
}  // namespace benchdock::host
