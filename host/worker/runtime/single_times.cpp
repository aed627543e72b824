// Takes the cost of reading the clock, and the machine's stalls, off the times.
#include "worker/runtime/single_times.hpp"

#include <algorithm>
#include <utility>

namespace benchdock::host {

SingleTimes::SingleTimes() {
  Meter meter;
  meter.start();
  for (int i = 0; i < 101; ++i) {
    meter.pause();
    end_iteration(meter);
    meter.resume();
  }
  auto const slice = meter.stop();
  std::ranges::sort(times_ns_);
  pause_cost_ns_ = times_ns_[times_ns_.size() / 2];
  end_slice(slice, false);
}

void SingleTimes::end_iteration(Meter const& meter) {
  auto const before = std::exchange(before_, meter.so_far());
  times_ns_.push_back(before_.time_ns - before.time_ns -
                      pause_cost_ns_ * (before_.pauses - before.pauses));
}

void SingleTimes::end_slice(Slice const& slice, bool counts) {
  // Time in which the thread had no CPU most likely fell into the longest iterations.
  auto stalled = clock_of(slice) != ClockKind::wall ? 0
                 : slice.sleeps == 0                ? slice.elapsed_ns - slice.thread_cpu_ns
                                                    : slice.run_queue_ns;
  std::ranges::sort(times_ns_, std::greater());
  auto const usual = times_ns_.size() > 2 ? times_ns_[times_ns_.size() / 2] : 0;
  for (auto const time : times_ns_) {
    auto const part = std::clamp(stalled, 0.0, std::max(0.0, time - usual));
    stalled -= part;
    if (counts) counts_.add(time - part);
  }
  times_ns_.clear();
  before_ = {};
}

}  // namespace benchdock::host
