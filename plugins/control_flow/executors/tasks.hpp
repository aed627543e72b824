// Runs tasks on oneTBB's threads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace control_flow {

/// A group of tasks that run on at most `threads` threads, including the thread that calls `wait`.
class Tasks {
 public:
  explicit Tasks(int threads);
  Tasks(Tasks const&) = delete;
  Tasks& operator=(Tasks const&) = delete;
  ~Tasks();

  /// Starts a task, which must not throw. Any thread may call this, even from inside a task.
  void spawn(std::function<void()> task);
  /// Runs tasks on the calling thread until all have finished.
  void wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Calls `work(lane)` for each lane, in parallel on up to `threads` threads. If a lane throws, the
/// error is rethrown after all lanes have finished.
void run_lanes(std::int64_t lanes, int threads, std::function<void(std::int64_t)> const& work);

}  // namespace control_flow
