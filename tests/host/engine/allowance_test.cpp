// Tests the lengths of rounds, on made-up samples.
#include "engine/measure/allowance.hpp"

#include <gtest/gtest.h>

namespace benchdock::host {

TEST(Allowance, TheWorkersOfAComparisonAreAsShortAsTheirStartAllows) {
  for (auto const& [start, length] : {std::pair{1e-4, 0.025}, {0.02, 0.03}, {0.5, 0.05}}) {
    Allowance allowance({}, 2);
    std::vector<Samples> members(2);
    members[1].last_start_seconds = start;
    EXPECT_DOUBLE_EQ(allowance.next_round(members, 2).count(), length);
    EXPECT_DOUBLE_EQ(allowance.next_round(members, 1).count(), 0.05);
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
