// Decides how launches on a GPU are timed. This file uses no CUDA, so tests can drive it with a
// scripted device.
//
// Launches are queued behind a gate: a kernel that blocks the stream until the CPU has queued the
// whole batch. The events around the launches therefore see no launch cost. If the body defeats the
// gate, by synchronising or by using other streams, the timer switches to a slower method and
// repeats the affected batch.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#pragma GCC visibility push(hidden)
namespace benchdock::cuda {

enum class Cache {
  cold,  // L2 is flushed before each launch, and each is timed by itself.
  hot,   // Launches run back to back, and are timed together.
};

namespace detail {

using Nanoseconds = std::chrono::duration<double, std::nano>;

struct SliceTime {
  Nanoseconds time{0};
  std::int64_t launches = 0;  // excluding launches that were dropped because of throttling
};

/// Times launches on a Device, which has the interface of CudaQueue. Exceptions from the device
/// pass through to the caller.
template <class Device>
class GpuTimer {
 public:
  /// How long a gate waits before it gives up, which is far longer than a batch takes to queue. A
  /// body that synchronises hits this limit twice, and then the timer stops using the gate.
  static constexpr std::chrono::milliseconds gate_limit{50};
  /// If synchronising takes longer than this, the device was still busy. An idle device takes much
  /// less, though it can exceed 10 us after a long wait.
  static constexpr std::chrono::microseconds idle_limit{50};
  /// If the clock falls below this fraction of its usual rate, the batch is dropped and the device
  /// rests.
  static constexpr double throttled_share = 0.9;
  static constexpr std::chrono::milliseconds rest{10};
  /// After this many dropped batches in a row, the low clock rate is accepted as the usual rate.
  static constexpr int patience = 5;

  GpuTimer(Device& device, Cache cache)
      : device_(device), cache_(cache), usual_mhz_(device.nominal_mhz()) {}

  /// Runs the body without a gate, because loading a kernel lazily would block until the gate
  /// opened. Then looks for work on other streams, using a batch long enough for short kernels to
  /// pile up there.
  template <class Launch>
  void warm_up(Launch& launch) {
    device_.flush_cache();
    auto const probe = [&](int size) {
      do {
        run_batch(launch, size, Cache::hot, false);
      } while (left_work_behind() && !uses_other_streams());
    };
    probe(1);
    probe(1);
    double const in_a_millisecond = std::chrono::milliseconds(1) / device_.elapsed(0);
    if (in_a_millisecond >= 2) probe(static_cast<int>(std::min(in_a_millisecond, 64.0)));
  }

  template <class Launch>
  SliceTime time_slice(Launch& launch, std::int64_t count) {
    SliceTime slice;
    while (count > 0) {
      int const size = static_cast<int>(std::min<std::int64_t>(count, batch_limit()));
      int const queued = run_batch(launch, size, cache_, is_gated());
      bool const incomplete = left_work_behind();
      if (queued < size) narrow_gate(queued);
      if (queued < size || incomplete) continue;

      count -= size;
      if (was_throttled()) continue;
      for (int span = 0; span < (cache_ == Cache::cold ? size : 1); ++span) {
        slice.time += device_.elapsed(span);
      }
      slice.launches += size;
    }
    return slice;
  }

  /// Whether launches are still queued behind a gate. If not, the times include the cost of
  /// launching.
  bool is_gated() const { return stalls_ < 2 && !uses_other_streams(); }
  /// Whether the body queues work on other streams. If so, each timed span ends only when the whole
  /// device is idle.
  bool uses_other_streams() const { return busy_in_a_row_ == 3; }
  double usual_mhz() const { return usual_mhz_; }

 private:
  /// Returns the largest batch size, which is far smaller than the driver's queue.
  int batch_limit() const {
    int const max_size = cache_ == Cache::cold ? 64 : 256;
    return is_gated() ? std::min(max_size, gate_holds_) : max_size;
  }

  /// Returns how many launches were queued before the gate gave up waiting: `size` if it held.
  template <class Launch>
  int run_batch(Launch& launch, int size, Cache cache, bool gated) {
    bool const cold = cache == Cache::cold;
    if (gated) device_.close_gate(gate_limit);
    int queued = 0;
    for (; queued < size; ++queued) {
      if (cold) device_.flush_cache();
      if (cold || queued == 0) {
        if (uses_other_streams()) device_.synchronize();
        device_.start(cold ? queued : 0);
      }
      launch();
      if (cold || queued == size - 1) {
        if (uses_other_streams()) device_.synchronize();
        device_.stop(cold ? queued : 0);
      }
      if (gated && device_.gate_gave_up()) break;
    }
    if (gated) device_.open_gate();
    device_.finish();
    return queued;
  }

  /// Reacts to a gate that gave up. If it gave up during the first launch, the body synchronises.
  /// Otherwise the batch overfilled the driver's queue, and later batches are made smaller.
  void narrow_gate(int queued) {
    if (queued == 0) {
      ++stalls_;
    } else {
      gate_holds_ = (queued + 1) / 2;
    }
  }

  /// Whether the device was still busy after our stream had finished. One such reading may be a
  /// stall of the CPU, so it takes three in a row to conclude that the body uses other streams.
  bool left_work_behind() {
    bool const busy = device_.synchronize() > idle_limit;
    if (uses_other_streams()) return false;
    busy_in_a_row_ = busy ? busy_in_a_row_ + 1 : 0;
    return busy;
  }

  bool was_throttled() {
    double const mhz = device_.measured_mhz();
    if (mhz < throttled_share * usual_mhz_ && drops_in_a_row_ < patience) {
      ++drops_in_a_row_;
      device_.rest(rest);
      return true;
    }
    usual_mhz_ = mhz < throttled_share * usual_mhz_ ? mhz : std::max(usual_mhz_, mhz);
    drops_in_a_row_ = 0;
    return false;
  }

  Device& device_;
  Cache cache_;
  double usual_mhz_;
  int gate_holds_ = 256;
  int stalls_ = 0;
  int busy_in_a_row_ = 0;
  int drops_in_a_row_ = 0;
};

}  // namespace detail
}  // namespace benchdock::cuda
#pragma GCC visibility pop
