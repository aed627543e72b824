// Verdicts on a machine whose speed jumps within a worker, as when a core's sibling gets busy.
#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

class JumpingSpeed : public EngineTest {
 protected:
  static SimulatedCase usual() {
    return {.cost_ns = 1e4, .process_deviation = 0.001, .slice_deviation = 0.01};
  }

  std::map<Verdict, int> count_verdicts(SimulatedCase const& before, SimulatedCase const& after) {
    machine.jump_chance = 0.1;
    auto request = comparison_of({{"x", before}}, {{"x", after}});
    request.selection.settings = {{"threshold", "0.4%"}};
    std::map<Verdict, int> counts;
    for (int trial = 0; trial < 20; ++trial) ++counts[run(request).comparisons.at(0).verdict];
    return counts;
  }
};

TEST_F(JumpingSpeed, OnePercentIsFoundInAFewRounds) {
  auto after = usual();
  after.cost_ns *= 1.01;
  EXPECT_GE(count_verdicts(usual(), after)[Verdict::slower], 18);
  EXPECT_LT(workers_of("demo/x"), 20 * 2 * 20);
}

TEST_F(JumpingSpeed, NoChangeRaisesNoAlarm) {
  auto counts = count_verdicts(usual(), usual());
  EXPECT_LE(counts[Verdict::slower] + counts[Verdict::faster], 1);
}

TEST_F(JumpingSpeed, ARareCostOutweighsATypicalIterationThatIsFaster) {
  auto after = usual();
  after.cost_ns *= 0.98;
  after.rare_cost_ns = 3e6;
  EXPECT_EQ(count_verdicts(usual(), after)[Verdict::slower], 20);
}

TEST_F(JumpingSpeed, WorkersStayLongEnoughToMeetASmallRareCost) {
  auto after = usual();
  after.rare_cost_ns = 3e5;  // about 1.2% in all, and none of it in a worker's first 20 ms
  EXPECT_LE(count_verdicts(usual(), after)[Verdict::same], 1);
}

}  // namespace
}  // namespace benchdock::host
