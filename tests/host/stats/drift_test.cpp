// Tests the threshold that is used to compare saved runs.
#include "stats/drift.hpp"

#include <gtest/gtest.h>

namespace benchdock::host {

TEST(DriftThreshold, WidensWithTheScatterOfTheRatiosUpToALimit) {
  EXPECT_EQ(drift_threshold({0.99, 1, 1.01, 1.02, 0.98, 1, 1.03, 0.97}), 0.25);
  EXPECT_DOUBLE_EQ(drift_threshold({0.7, 0.8, 1, 1.03, 1.06, 1.1, 1.3, 1.45}), 0.47);
  EXPECT_EQ(drift_threshold({0.1, 0.3, 0.5, 1, 2, 3, 5, 9}), 0.6);
}

TEST(DriftThreshold, IsNotWidenedByRealChangesToHalfOfTheInstancesOrByAFewRatios) {
  EXPECT_EQ(drift_threshold({1, 1.01, 0.99, 1.02, 1.5, 2, 3, 4}), 0.25);
  EXPECT_EQ(drift_threshold({0.5, 1, 2}), 0.25);
}

}  // namespace benchdock::host
