// What a worker makes of the samples that a program reports.
#include "worker/children/run_length.hpp"

#include <gtest/gtest.h>

namespace benchdock::host {
namespace {

TEST(RunLength, ATrialThatAStallMadeLongEnoughIsNoSample) {
  RunLength const length{1, Seconds(0.003)};
  Observations const observed{.has_run = true, .iteration_ns = 350};
  auto const is_dropped = [&](double iterations, double time_ns) {
    return was_cut_short({{.iterations = iterations, .time_ns = time_ns}}, length, observed);
  };
  EXPECT_TRUE(is_dropped(1, 3.6e6));
  EXPECT_TRUE(is_dropped(100, 4e4));
  EXPECT_FALSE(is_dropped(9000, 360));
  EXPECT_FALSE(is_dropped(9000, 5000));  // a whole loop with a cost in it
}

}  // namespace
}  // namespace benchdock::host
