// Implements the device operations that GpuTimer needs, with CUDA: the gate kernel, the timing
// events, the cache flush and the clock reading. gpu_timer.hpp explains the method.
#pragma once

#include <benchdock/detail/cuda_buffer.cuh>
#include <benchdock/detail/gpu_timer.hpp>
#include <thread>

#pragma GCC visibility push(hidden)
namespace benchdock::cuda::detail {

/// Values that the CPU and the GPU exchange through mapped memory.
struct Signals {
  unsigned opened;   // the number of the last gate that the CPU opened
  unsigned gave_up;  // the number of the last gate that timed out
  float mhz;
};

__device__ inline std::uint64_t device_ns() {
  std::uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

/// The gate: blocks its stream until the CPU opens it, or until `limit_ns` has passed.
static __global__ void hold_gate(Signals volatile* signals, unsigned gate, std::uint64_t limit_ns) {
  std::uint64_t const start = device_ns();
  while (signals->opened != gate) {
    if (device_ns() - start > limit_ns) {
      signals->gave_up = gate;
      return;
    }
  }
}

/// Measures the GPU's clock rate by counting cycles for 8 us. It starts on a tick of the device's
/// timer, because that timer may tick only once a microsecond.
static __global__ void read_clock(Signals volatile* signals) {
  std::uint64_t start = device_ns();
  for (std::uint64_t const before = start; start == before;) start = device_ns();
  long long const first_cycle = clock64();
  std::uint64_t end = start;
  while (end - start < 8000) end = device_ns();
  signals->mhz =
      1e3F * static_cast<float>(clock64() - first_cycle) / static_cast<float>(end - start);
}

/// GpuTimer's device. Only `finish`, `synchronize` and `rest` wait; the other functions queue work
/// or read a result. A span is the time between one pair of events.
class CudaQueue {
 public:
  explicit CudaQueue(cudaStream_t stream) : stream_(stream) {
    void* shared = nullptr;
    check(cudaHostAlloc(&shared, sizeof(Signals), cudaHostAllocMapped));
    signals_.reset(new (shared) Signals{});
  }

  void close_gate(std::chrono::nanoseconds limit) {
    hold_gate<<<1, 1, 0, stream_>>>(signals_.get(), ++gate_, limit.count());
  }
  void open_gate() { signals_->opened = gate_; }
  bool gate_gave_up() const { return signals_->gave_up == gate_; }

  /// Evicts L2 by writing twice its size, because the cache does not always evict its oldest line.
  void flush_cache() {
    if (flush_.size() == 0) flush_ = Buffer<char>(2 * attribute(cudaDevAttrL2CacheSize));
    check(cudaMemsetAsync(flush_.data(), 0, flush_.size(), stream_));
  }

  void start(int span) { check(cudaEventRecord(event(2 * span), stream_)); }
  void stop(int span) { check(cudaEventRecord(event(2 * span + 1), stream_)); }

  Nanoseconds elapsed(int span) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, event(2 * span), event(2 * span + 1)));
    return std::chrono::duration<double, std::milli>(milliseconds);
  }

  /// Measures the clock right after the queued work, and waits for the stream.
  void finish() {
    check(cudaGetLastError());
    read_clock<<<1, 1, 0, stream_>>>(signals_.get());
    check(cudaStreamSynchronize(stream_));
  }

  /// Waits for the whole device, and returns how long the wait took.
  static Nanoseconds synchronize() {
    auto const start = std::chrono::steady_clock::now();
    detail::synchronize();
    return std::chrono::steady_clock::now() - start;
  }

  static void rest(std::chrono::nanoseconds time) { std::this_thread::sleep_for(time); }
  static double nominal_mhz() { return attribute(cudaDevAttrClockRate) / 1e3; }
  double measured_mhz() const { return signals_->mhz; }

 private:
  struct Release {
    void operator()(Signals volatile* signals) const {
      cudaFreeHost(const_cast<Signals*>(signals));
    }
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  };

  cudaEvent_t event(std::size_t index) {
    while (events_.size() <= index) {
      cudaEvent_t created = nullptr;
      check(cudaEventCreate(&created));
      events_.emplace_back(created);
    }
    return events_[index].get();
  }

  cudaStream_t stream_;
  std::unique_ptr<Signals volatile, Release> signals_;
  unsigned gate_ = 0;
  Buffer<char> flush_;
  std::vector<std::unique_ptr<CUevent_st, Release>> events_;
};

}  // namespace benchdock::cuda::detail
#pragma GCC visibility pop
