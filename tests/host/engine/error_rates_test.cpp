// How often the gate's verdicts are right, by seeded simulation of whole comparisons. Each test
// prints its counts, which docs/performance.md quotes.
#include <iostream>

#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

/// A plan in which every instance has the same true change.
struct Scenario {
  double change = 0;
  std::string threshold = "1%";
  double deviation = 0.01;  // between processes, on each side
  double layout_deviation = 0;
};

struct VerdictCounts {
  std::map<Verdict, int> verdicts;
  int comparisons = 0;
  int plans = 0;
  int plans_with_a_change = 0;
  int covered = 0;

  double share(Verdict verdict) { return 1.0 * verdicts[verdict] / comparisons; }
};

/// The parameters are the number of instances in a plan, and the seconds that a set-up takes.
class ErrorRatesOfTheGate : public EngineTest,
                            public testing::WithParamInterface<std::tuple<int, int>> {
 protected:
  /// Runs enough plans for 500 comparisons, or `min_plans`.
  VerdictCounts count(Scenario const& scenario, int min_plans = 1) {
    auto const [instances, setup_seconds] = GetParam();
    SimulatedCase const before{.cost_ns = 2e7,
                               .process_deviation = scenario.deviation,
                               .layout_deviation = scenario.layout_deviation,
                               .setup = Seconds(setup_seconds)};
    auto after = before;
    after.cost_ns *= 1 + scenario.change;
    auto request = comparison_of(copies(before, instances), copies(after, instances));
    request.selection.settings = {{"threshold", scenario.threshold}};

    VerdictCounts counts;
    for (; counts.comparisons < 500 || counts.plans < min_plans; ++counts.plans) {
      auto const results = run(request);
      auto const changes = counts.verdicts[Verdict::slower] + counts.verdicts[Verdict::faster];
      for (auto const& comparison : results.comparisons) {
        ++counts.comparisons;
        ++counts.verdicts[comparison.verdict];
        counts.covered += comparison.ratio->low <= 1 + scenario.change &&
                          1 + scenario.change <= comparison.ratio->high;
      }
      counts.plans_with_a_change +=
          counts.verdicts[Verdict::slower] + counts.verdicts[Verdict::faster] > changes;
    }
    std::cout << "change " << scenario.change << " at " << scenario.threshold << ": "
              << counts.verdicts[Verdict::slower] << " slower, " << counts.verdicts[Verdict::faster]
              << " faster, " << counts.verdicts[Verdict::same] << " same and " << counts.covered
              << " covered of " << counts.comparisons << "; a change in "
              << counts.plans_with_a_change << " of " << counts.plans << " plans\n";
    return counts;
  }
};

TEST_P(ErrorRatesOfTheGate, NoChangeIsRarelyCalledOne) {
  auto const instances = std::get<0>(GetParam());
  auto counts = count({.layout_deviation = 0.005}, instances <= 50 ? 200 : 1);
  EXPECT_LE(counts.share(Verdict::slower) + counts.share(Verdict::faster), 0.01);
  EXPECT_LE(counts.plans_with_a_change, 0.05 * counts.plans);
  EXPECT_GE(counts.covered, 0.93 * counts.comparisons);
}

TEST_P(ErrorRatesOfTheGate, FourFifthsOfTheThresholdIsRarelySlower) {
  EXPECT_LE(count({0.04, "5%", 0.015}).share(Verdict::slower), 0.02);
}

TEST_P(ErrorRatesOfTheGate, TheThresholdItselfIsRarelyTheSame) {
  EXPECT_LE(count({0.01, "1%", 0.003}).share(Verdict::same), 0.05);
}

TEST_P(ErrorRatesOfTheGate, TwiceTheThresholdIsSlower) {
  EXPECT_GE(count({0.02, "1%", 0.01}).share(Verdict::slower), 0.95);
  EXPECT_GE(count({0.10, "5%", 0.02}).share(Verdict::slower), 0.95);
}

TEST_P(ErrorRatesOfTheGate, TenStandardErrorsPastTheThresholdIsAlwaysSlower) {
  // The standard error is that of five rounds, which every comparison gets.
  constexpr double deviation = 0.02;
  EXPECT_EQ(count({1.01 * std::exp(10 * deviation * std::sqrt(2.0 / 5)) - 1, "1%", deviation})
                .share(Verdict::slower),
            1);
}

INSTANTIATE_TEST_SUITE_P(ErrorRates, ErrorRatesOfTheGate,
                         testing::Combine(testing::Values(1, 50, 5000), testing::Values(0, 20)),
                         [](auto const& test) {
                           return std::to_string(std::get<0>(test.param)) +
                                  "InstancesWithASetUpOf" +
                                  std::to_string(std::get<1>(test.param)) + "s";
                         });

}  // namespace
}  // namespace benchdock::host
