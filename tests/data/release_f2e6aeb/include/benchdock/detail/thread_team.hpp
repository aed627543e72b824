// Threads that run one body together, slice after slice.
#pragma once

#include <atomic>
#include <benchdock/error.hpp>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

/// Runs `work(thread, count)` on each of its threads for every slice. Thread 0 is the calling
/// thread.
template <class Work>
class ThreadTeam {
 public:
  ThreadTeam(bd_state* state, Work work) : state_(state), work_(std::move(work)) {}
  ThreadTeam(ThreadTeam const&) = delete;
  ThreadTeam& operator=(ThreadTeam const&) = delete;
  ~ThreadTeam() {
    announce(0);
    for (auto& thread : others_) thread.join();
  }

  void grow_to(int size) {
    for (int index = 1; index < size; ++index)
      others_.emplace_back([this, index] { serve(index); });
  }

  /// Runs one slice. The clock runs from when all threads are awake until the last has finished.
  void run_slice(std::int64_t count) {
    host->pause_clock(state_);
    arrived_ = finished_ = 0;
    announce(count);
    spin_until([&] { return arrived_ == others_.size(); });
    host->resume_clock(state_);
    released_ = slice_;
    run(0, count);
    spin_until([&] { return finished_ == others_.size() + 1; });
  }

 private:
  template <class Condition>
  static void spin_until(Condition const& condition) {
    while (!condition()) std::this_thread::yield();
  }

  void announce(std::int64_t count) {
    std::lock_guard const lock(mutex_);
    count_ = count;
    ++slice_;
    announced_.notify_all();
  }

  void serve(int index) {
    for (std::uint64_t slice = 1;; ++slice) {
      std::unique_lock lock(mutex_);
      announced_.wait(lock, [&] { return slice_ == slice; });
      auto const count = count_;
      lock.unlock();
      if (count == 0) return;
      ++arrived_;
      spin_until([&] { return released_ == slice; });
      run(index, count);
    }
  }

  void run(int index, std::int64_t count) {
    auto const status = guard([&] { work_(index, count); });
    if (status != BD_OK) host->conclude(state_, status, host->message());
    ++finished_;
  }

  bd_state* state_;
  Work work_;
  std::vector<std::thread> others_;
  std::mutex mutex_;
  std::condition_variable announced_;
  std::uint64_t slice_ = 0;
  std::int64_t count_ = 0;
  std::atomic<std::uint64_t> released_{0};
  std::atomic<std::size_t> arrived_{0};
  std::atomic<std::size_t> finished_{0};
};

}  // namespace benchdock::detail
#pragma GCC visibility pop
