// Tests how the meter accounts for the CPU time of other threads.
#include "worker/runtime/meter.hpp"

#include <gtest/gtest.h>

#include <ctime>
#include <thread>

namespace benchdock::host {

TEST(Meter, CountsTheTimeOfOtherThreadsAndNoneOfItsOwn) {
  Meter meter;
  for (int slice = 0; slice < 1000; ++slice) {
    meter.start();
    ASSERT_EQ(meter.stop().other_cpu_ns, 0);
  }
  meter.start();
  std::thread([] {
    for (timespec used{}; used.tv_nsec < 5'000'000;)
      ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }).join();
  EXPECT_GT(meter.stop().other_cpu_ns, 2e6);
}

}  // namespace benchdock::host
