// Races variants on the simulated machine.
#include "engine/errors.hpp"
#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

class Tuning : public EngineTest {
 protected:
  /// Each variant costs 2% more than the one before, and the first is the last in the list. More
  /// than 60 lie closer together, so that the slowest stays the same.
  RunRequest race_of(int variants, int cases = 1) {
    SimulatedCase behaviour{.cost_ns = 1e5, .process_deviation = 0.02, .slice_deviation = 0.03};
    for (int i = variants - 1; i >= 0; --i)
      behaviour.variants.emplace_back("v" + std::to_string(i),
                                      std::pow(1.02, i * 60.0 / std::max(variants, 60)));
    auto request = run_of(copies(behaviour, cases));
    request.tunes = true;
    return request;
  }

  Seconds time_for(RunRequest const& request) {
    auto const began = machine.now();
    run(request);
    return machine.now() - began;
  }
};

TEST_F(Tuning, TheWinnerIsNearlyAlwaysWithinThreePercentOfTheBest) {
  auto const winners = run(race_of(60, 40)).winners;
  ASSERT_EQ(winners.size(), 40);
  EXPECT_GE(
      std::ranges::count_if(
          winners, [](Winner const& one) { return one.variant == "v0" || one.variant == "v1"; }),
      38);
}

TEST_F(Tuning, OnlyAFewFinalistsHaveRanks) {
  auto const results = run(race_of(60));
  ASSERT_EQ(results.results.size(), 60);
  for (auto const& result : results.results) {
    EXPECT_EQ(result.rank.has_value(), result.finalist.value());
    EXPECT_TRUE(result.time_ns);
  }
  auto const finalists = std::ranges::count(results.results, true, &Result::finalist);
  EXPECT_THAT(finalists, testing::AllOf(testing::Ge(3), testing::Le(6)));
}

TEST_F(Tuning, ItTakesAFifthOfARunAndGrowsNoFasterThanTheField) {
  auto request = race_of(60);
  auto const tuning = time_for(request);
  request.tunes = false;
  EXPECT_LT(tuning, time_for(request) / 5);
  EXPECT_LT(time_for(race_of(600)), 10 * tuning);
}

TEST_F(Tuning, ItKeepsToABudget) {
  auto request = race_of(30, 10);
  request.budget = Seconds(8);
  auto const began = machine.now();
  EXPECT_EQ(run(request).winners.size(), 10);
  EXPECT_LT(machine.now() - began, Seconds(8));
}

TEST_F(Tuning, ItResumesItselfButNoPlainRun) {
  auto request = race_of(10, 3);
  request.out = folder() / "out.json";
  machine.before_worker = [&] {
    if (std::ranges::count(events, "demo/case0") > 0) throw Stopped{};
  };
  EXPECT_EQ(run(request).winners.size(), 1);
  machine.before_worker = nullptr;
  auto const earlier = workers_of("demo/case0");
  request.resume = true;
  EXPECT_EQ(run(request).winners.size(), 3);
  EXPECT_EQ(workers_of("demo/case0"), earlier);
  request.tunes = false;
  EXPECT_THROW(run(request), RequestRefused);
}

TEST_F(Tuning, ThereMustBeVariants) {
  auto request = run_of({{"plain", {}}});
  request.tunes = true;
  EXPECT_THAT([&] { run(request); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("nothing to tune")));
}

}  // namespace
}  // namespace benchdock::host
