// Tests how iteration calibration sizes slices, on made-up costs.
#include "engine/work/calibration.hpp"

#include <gtest/gtest.h>

#include "model/samples.hpp"
#include "stats/stalls.hpp"

namespace benchdock::host {
namespace {

struct Calibrated {
  int warm_up_slices = 0;
  std::vector<Grant> timed;
  double timed_ns = 0;
};

Calibrated calibrate_worker(IterationCalibrator& calibrator, double cost_ns, double first_ns = 0,
                            double setup_ns = 0) {
  std::mt19937_64 random(1);
  calibrator.begin_worker({.repeats_setup = setup_ns > 0}, Seconds(0.05), true, random);
  Calibrated calibrated;
  while (!calibrator.is_done()) {
    auto const grant = calibrator.next(random);
    auto const time = grant.count * cost_ns + 30 + std::exchange(first_ns, 0);
    if (calibrator.is_warm()) {
      calibrated.timed.push_back(grant);
      calibrated.timed_ns += time;
    } else {
      ++calibrated.warm_up_slices;
    }
    calibrator.record(grant, {.time_ns = time,
                              .elapsed_ns = time + setup_ns,
                              .rewarm_elapsed_ns = grant.rewarm * cost_ns});
  }
  return calibrated;
}

TEST(IterationCalibrator, SlicesLastAboutAMillisecondAndFillTheBudget) {
  for (double const cost : {0.3, 5.0, 3e3, 2e5}) {
    for (double const first_iteration : {0.0, 2e7}) {
      IterationCalibrator calibrator({});
      auto const calibrated = calibrate_worker(calibrator, cost, first_iteration);
      EXPECT_NEAR(calibrated.timed_ns / calibrated.timed.size(), 1e6, 2e5) << cost;
      EXPECT_NEAR(calibrated.timed_ns, 45e6, 5e6) << cost;
      EXPECT_GT(calibrated.timed.back().rewarm, 0);
    }
  }
}

TEST(IterationCalibrator, APeriodicCostCannotKeepToTheTimedIterationsOrTheUntimed) {
  for (double const cost : {4e5, 5e5, 9e5, 1.9e6}) {
    IterationCalibrator calibrator({});
    calibrate_worker(calibrator, cost);
    std::mt19937_64 random(1);
    std::vector<bool> is_timed;
    while (is_timed.size() < 24'000) {
      auto const grant = calibrator.next(random);
      is_timed.insert(is_timed.end(), grant.rewarm, false);
      is_timed.insert(is_timed.end(), grant.count, true);
    }
    auto const share_of_every = [&](std::size_t period) {
      double timed = 0;
      for (std::size_t i = 0; i < 24'000; i += period) timed += is_timed[i] ? 1 : 0;
      return timed * period / 24'000;
    };
    for (std::size_t const period : {2, 3, 4, 12})
      EXPECT_NEAR(share_of_every(period), share_of_every(1), 0.05) << cost << " " << period;
  }
}

TEST(IterationCalibrator, ALongIterationIsOneSliceAfterOneWarmUp) {
  IterationCalibrator calibrator({});
  auto const calibrated = calibrate_worker(calibrator, 1e9);
  EXPECT_EQ(calibrated.warm_up_slices, 1);
  ASSERT_EQ(calibrated.timed.size(), 1);
  EXPECT_EQ(calibrated.timed[0].count + calibrated.timed[0].rewarm, 1);
}

TEST(IterationCalibrator, ASlowRepeatedSetUpIsPaidTwiceInAWorker) {
  IterationCalibrator calibrator({});
  for (int worker = 0; worker < 3; ++worker) {
    auto const calibrated = calibrate_worker(calibrator, 2, 0, 2e9);
    EXPECT_EQ(calibrated.warm_up_slices + calibrated.timed.size(), 2);
    EXPECT_EQ(calibrator.only_calibrated(), worker == 0);
    EXPECT_TRUE(worker == 0 || calibrated.timed_ns > 30e6);
  }
}

TEST(Samples, TimeWithoutACpuIsTakenOffButSleepIsNot) {
  Samples samples;
  Slice slice{.iterations = 1,
              .time_ns = 5e6,
              .elapsed_ns = 5e6,
              .thread_cpu_ns = 1e6,
              .run_queue_ns = 3e6};
  add_slice(samples, 0, {}, slice);
  slice.sleeps = 1;
  add_slice(samples, 0, {}, slice);
  EXPECT_NEAR(samples.series[0][0].time_ns, 1e6, 1);
  EXPECT_NEAR(samples.series[0][1].time_ns, 2e6, 1);
}

TEST(Samples, AThreadedSliceLosesOnlyTheWaitThatItsOwnThreadsCannotExplain) {
  auto const time_of = [](double other_cpu_ns, double run_queue_ns) {
    Samples samples;
    add_slice(samples, 0, {},
              {.iterations = 1,
               .time_ns = 5e6,
               .elapsed_ns = 5e6,
               .unpaused_ns = 5e6,
               .thread_cpu_ns = 1e6,
               .other_cpu_ns = other_cpu_ns,
               .run_queue_ns = run_queue_ns});
    auto const& turn = samples.series[0][0];
    EXPECT_NEAR(turn.time_ns + turn.starved_ns, 5e6, 1);
    return turn.time_ns;
  };
  EXPECT_NEAR(time_of(1e6, 3e6), 3e6, 1);  // other programs had the CPUs
  EXPECT_EQ(time_of(4e6, 4e6), 5e6);       // its own threads shared one CPU
  EXPECT_EQ(time_of(12e6, 4e6), 5e6);      // it has more threads than there are CPUs
  EXPECT_EQ(time_of(1e6, 0), 5e6);         // its threads slept
}

TEST(Samples, AThreadedSliceKeepsItsTimeIfItsWaitCouldHaveFallenInAPause) {
  auto const time_of = [](double unpaused_ns) {
    Samples samples;
    add_slice(samples, 0, {},
              {.iterations = 1,
               .time_ns = unpaused_ns,
               .elapsed_ns = 8e6,
               .unpaused_ns = unpaused_ns,
               .thread_cpu_ns = 1e6,
               .other_cpu_ns = 1e6,
               .run_queue_ns = 7e6});
    return samples.series[0][0].time_ns;
  };
  EXPECT_EQ(time_of(0), 0);
  EXPECT_EQ(time_of(1e6), 1e6);
  EXPECT_NEAR(time_of(7e6), 2e6, 1);
}

}  // namespace
}  // namespace benchdock::host
