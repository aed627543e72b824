// Tests runs that must share a GPU, or stay within a CPU quota.
#include "host/engine/engine_fixture.hpp"

namespace benchdock::host {
namespace {

using testing::Contains;
using testing::HasSubstr;

using Sharing = EngineTest;

std::vector<std::string> all_warnings(Results const& results) {
  std::vector<std::string> all;
  for (auto const& result : results.results)
    all.insert(all.end(), result.warnings.begin(), result.warnings.end());
  return all;
}

TEST_F(Sharing, SidesThatCannotShareTheGpuTakeTurnsAsWholeWorkers) {
  for (double const share : {0.6, 1.0}) {
    auto const results = run(comparison_of({{"big", {.gpu_share = share}}},
                                           {{"big", {.cost_ns = 1.2e6, .gpu_share = share}}}));
    EXPECT_EQ(results.comparisons.at(0).verdict, Verdict::slower);
    EXPECT_THAT(all_warnings(results), Contains(HasSubstr("cannot share the GPU")).Times(1));
  }
}

TEST_F(Sharing, SidesThatFitOrThatSkipAnywayGetNoSuchWarning) {
  SimulatedCase const small{.gpu_share = 0.4};
  auto const results = run(comparison_of({{"fits", small}, {"grew", small}},
                                         {{"fits", small}, {"grew", {.gpu_share = 2}}}));
  EXPECT_EQ(results.comparisons.at(0).verdict, Verdict::same);
  EXPECT_EQ(results.comparisons.at(1).verdict, Verdict::removed);
  EXPECT_THAT(all_warnings(results), testing::Not(Contains(HasSubstr("GPU"))));
}

TEST_F(Sharing, TheDefaultThreadsStayWithinTheQuota) {
  for (auto const& [quota, threads] : {std::pair{0.5, 1}, {2.5, 2}, {16.0, 4}}) {
    machine.quota = quota;
    run(run_of({{"one", {}}}));
    EXPECT_EQ(machine.last_threads, threads);
  }
}

TEST_F(Sharing, ThreadsThatWereThrottledAreWarnedOf) {
  auto const request = run_of({{"threaded", {.is_threaded = true}}});
  for (int const throttled : {0, 5}) {
    machine.before_worker = [&] {
      machine.throttled.periods += 10;
      machine.throttled.throttled += throttled;
    };
    EXPECT_THAT(all_warnings(run(request)),
                Contains(HasSubstr("CPU quota ran out")).Times(throttled > 0 ? 1 : 0));
  }
}

}  // namespace
}  // namespace benchdock::host
