// Tests the lengths of rounds, on made-up samples.
#include "engine/measure/allowance.hpp"

#include <gtest/gtest.h>

#include "stats/stalls.hpp"

namespace benchdock::host {

TEST(Allowance, LateWorkersAreAsShortAsTheirStartAllows) {
  for (auto const& [start, late] : {std::pair{1e-4, 0.0125}, {0.016, 0.024}, {0.5, 0.05}}) {
    Allowance allowance({}, 2);
    std::vector<Samples> members(2);
    members[1].last_start_seconds = start;
    for (int round = 0; round < 12; ++round)
      EXPECT_DOUBLE_EQ(allowance.next_round(members, 2).count(), 0.05);
    EXPECT_DOUBLE_EQ(allowance.next_round(members, 2).count(), late);
    EXPECT_DOUBLE_EQ(allowance.next_round(members, 1).count(), 0.05);
  }
}

TEST(Allowance, LateWorkersOfASlowBodyKeepEnoughIterationsToMeetAPeriodicCost) {
  for (auto const& [iteration_ns, late] : {std::pair{2e5, 0.0125}, {1e6, 0.032}, {5e6, 0.05}}) {
    Allowance allowance({}, 2);
    std::vector<Samples> members(2);
    add_slice(members[0], 0, {.count = 3}, {.iterations = 3, .elapsed_ns = 3 * iteration_ns});
    for (int round = 0; round < 12; ++round) allowance.next_round(members, 2);
    EXPECT_DOUBLE_EQ(allowance.next_round(members, 2).count(), late);
  }
}

TEST(Allowance, APairMayTakeFiveTimesAsLongAsALoneInstance) {
  Allowance const allowance({}, 2);
  std::vector<Samples> members(2);
  for (auto& samples : members) samples.totals.elapsed_ns = 2.5e9;
  EXPECT_DOUBLE_EQ(allowance.share_used(members), 1);
  members[1].fail(Status::crashed, "");
  EXPECT_DOUBLE_EQ(allowance.share_used(members), 2.5);
}

}  // namespace benchdock::host
