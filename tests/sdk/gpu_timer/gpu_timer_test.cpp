// Tests the GPU timer's decisions against a scripted device.
#include <gtest/gtest.h>

#include <benchdock/detail/gpu_timer.hpp>
#include <deque>
#include <functional>
#include <map>

namespace benchdock::cuda::detail {
namespace {

using namespace std::chrono_literals;

constexpr auto kernel_time = 100us;
constexpr auto launch_cost = 5us;
constexpr auto flush_time = 30us;

/// One stream with a clock of its own. `log` has a letter for each call that queues or waits.
struct ScriptedDevice {
  std::string log;
  Nanoseconds now{0};
  Nanoseconds elsewhere{0};  // work on another stream, which only `synchronize` waits for
  std::map<int, Nanoseconds> spans;
  std::deque<double> clocks;  // then the nominal one
  std::deque<Nanoseconds> host_stalls;
  int queue_holds = 1000;
  int behind_gate = -1;  // launches; -1 with no gate
  bool gave_up = false;
  int time_outs = 0;
  int rests = 0;
  bool broken = false;

  void launch() {
    log += 'K';
    if (behind_gate == queue_holds) wait_for_stream();
    now += behind_gate < 0 ? kernel_time + launch_cost : kernel_time;
    if (behind_gate >= 0) ++behind_gate;
  }

  void wait_for_stream() {
    if (behind_gate < 0) return;
    gave_up = true;
    ++time_outs;
    behind_gate = -1;
  }

  void close_gate(Nanoseconds /*limit*/) { log += '[', behind_gate = 0, gave_up = false; }
  void open_gate() { log += ']', behind_gate = -1; }
  bool gate_gave_up() const { return gave_up; }
  void flush_cache() { log += 'F', now += flush_time; }
  void start(int span) { log += '(', spans[span] = -now; }
  void stop(int span) { log += ')', spans[span] += now; }
  Nanoseconds elapsed(int span) const { return spans.at(span); }
  void rest(Nanoseconds /*time*/) { ++rests; }
  static double nominal_mhz() { return 2000; }
  double measured_mhz() { return next(clocks, nominal_mhz()); }

  void finish() const {
    if (broken) throw std::runtime_error("illegal address");
  }

  Nanoseconds synchronize() {
    log += 'S';
    now += elsewhere;
    return std::exchange(elsewhere, 0ns) + next(host_stalls, Nanoseconds(1us));
  }

  template <class T>
  static T next(std::deque<T>& script, T otherwise) {
    if (script.empty()) return otherwise;
    T const front = script.front();
    script.pop_front();
    return front;
  }
};

class Timer : public testing::Test {
 protected:
  GpuTimer<ScriptedDevice> warmed_up(Cache cache) {
    GpuTimer<ScriptedDevice> timer(device, cache);
    timer.warm_up(body);
    return timer;
  }

  ScriptedDevice device;
  std::function<void()> body = [this] { device.launch(); };
};

void expect_slice(SliceTime const& slice, std::int64_t launches, Nanoseconds each) {
  EXPECT_EQ(slice.launches, launches);
  EXPECT_EQ(slice.time.count(), (launches * each).count());
}

TEST_F(Timer, WarmsUpWithNoGate) {
  warmed_up(Cache::cold);
  EXPECT_EQ(device.log, "F(K)S(K)S(KKKKKKKKK)S");
}

TEST_F(Timer, FlushesBeforeEachColdLaunchAndLeavesTheFlushOut) {
  auto timer = warmed_up(Cache::cold);
  device.log.clear();
  expect_slice(timer.time_slice(body, 2), 2, kernel_time);
  EXPECT_EQ(device.log, "[F(K)F(K)]S");
}

TEST_F(Timer, TimesHotLaunchesTogether) {
  auto timer = warmed_up(Cache::hot);
  device.log.clear();
  expect_slice(timer.time_slice(body, 3), 3, kernel_time);
  EXPECT_EQ(device.log, "[(KKK)]S");
}

TEST_F(Timer, CutsALongSliceIntoBatchesThatTheQueueHolds) {
  for (Cache const cache : {Cache::cold, Cache::hot}) {
    expect_slice(warmed_up(cache).time_slice(body, 5001), 5001, kernel_time);
  }
  EXPECT_EQ(device.time_outs, 0);
}

TEST_F(Timer, ShrinksItsBatchesWhenTheyOverfillTheQueue) {
  device.queue_holds = 9;
  auto timer = warmed_up(Cache::hot);
  expect_slice(timer.time_slice(body, 100), 100, kernel_time);
  EXPECT_TRUE(timer.is_gated());
  EXPECT_EQ(device.time_outs, 1);
}

TEST_F(Timer, GivesTheGateUpForABodyThatSynchronises) {
  body = [this] { device.launch(), device.wait_for_stream(); };
  auto timer = warmed_up(Cache::hot);
  for (int i = 0; i < 3; ++i) expect_slice(timer.time_slice(body, 4), 4, kernel_time + launch_cost);
  EXPECT_FALSE(timer.is_gated());
  EXPECT_EQ(device.time_outs, 2);
}

TEST_F(Timer, KeepsTheGateAfterOneTimeOut) {
  auto timer = warmed_up(Cache::cold);
  body = [this] {
    if (device.time_outs == 0) device.wait_for_stream();
    device.launch();
  };
  expect_slice(timer.time_slice(body, 4), 4, kernel_time);
  EXPECT_TRUE(timer.is_gated());
}

TEST_F(Timer, ChargesForWorkOnAnotherStream) {
  auto late = warmed_up(Cache::cold);  // Its body changes only after the warm-up.
  body = [this] { device.elsewhere += 1ms; };
  auto early = warmed_up(Cache::hot);
  EXPECT_TRUE(early.uses_other_streams());
  expect_slice(early.time_slice(body, 5), 5, 1ms);
  expect_slice(late.time_slice(body, 5), 5, 1ms);
  EXPECT_EQ(device.time_outs, 0);
}

TEST_F(Timer, FindsAShortKernelOnAnotherStreamThatTheFlushWouldHide) {
  body = [this] { device.elsewhere += 10us; };
  auto timer = warmed_up(Cache::cold);
  expect_slice(timer.time_slice(body, 1), 1, 10us);
}

TEST_F(Timer, DoesNotTakeAStalledHostForAnotherStream) {
  auto timer = warmed_up(Cache::hot);
  device.host_stalls = {1ms, 1ms, 1us, 1ms, 1ms, 20us, 20us, 20us};
  for (int i = 0; i < 3; ++i) expect_slice(timer.time_slice(body, 2), 2, kernel_time);
  EXPECT_FALSE(timer.uses_other_streams());
}

TEST_F(Timer, DropsAThrottledBatchAndRests) {
  auto timer = warmed_up(Cache::cold);
  device.clocks = {1950, 1200, 2000};
  expect_slice(timer.time_slice(body, 3 * 64), 2 * 64, kernel_time);
  EXPECT_EQ(device.rests, 1);
}

TEST_F(Timer, AcceptsAClockThatStaysLowAndDropsWhatFallsBelowThat) {
  auto timer = warmed_up(Cache::hot);
  device.clocks.assign(timer.patience + 2, 1000);
  device.clocks.push_back(700);
  for (int i = 0; i < timer.patience; ++i) EXPECT_EQ(timer.time_slice(body, 1).launches, 0);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(timer.time_slice(body, 1).launches, 1);
  EXPECT_EQ(timer.usual_mhz(), 1000);
  EXPECT_EQ(timer.time_slice(body, 1).launches, 0);
}

TEST_F(Timer, GivesNoTimeForTheSliceInWhichTheDeviceFails) {
  auto timer = warmed_up(Cache::cold);
  body = [this] { device.broken = true; };
  EXPECT_THROW(timer.time_slice(body, 1), std::runtime_error);
}

}  // namespace
}  // namespace benchdock::cuda::detail
