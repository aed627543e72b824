// Work for oneTBB's threads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace control_flow {

/// A group of tasks that run on at most `threads` threads, the one that waits included.
class Tasks {
 public:
  explicit Tasks(int threads);
  Tasks(Tasks const&) = delete;
  Tasks& operator=(Tasks const&) = delete;
  ~Tasks();

  /// From any thread, a task's too. A task must not throw.
  void spawn(std::function<void()> task);
  /// Helps, until all have finished.
  void wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Calls `work(lane)` for each lane, at once as far as there are threads. Passes on an error.
void run_lanes(std::int64_t lanes, int threads, std::function<void(std::int64_t)> const& work);

}  // namespace control_flow
