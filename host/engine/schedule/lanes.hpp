// Runs a thread on each of several CPUs, so that several groups can be measured at once.
#pragma once

#include <atomic>
#include <condition_variable>
#include <thread>

#include "engine/explain.hpp"

namespace benchdock::host {

/// What one thread measures with.
struct Bench {
  explicit Bench(Launcher own) : launcher(std::move(own)) {}

  Launcher launcher;
  Explainer explainer{launcher};
};

/// The threads last as long as this object, because a worker ends with the thread that started it.
class Lanes {
 public:
  using Step = std::function<void(std::size_t index, Bench& bench)>;

  Lanes(std::vector<int> const& cpus, Launcher const& launcher);

  std::size_t count() const { return threads_.size(); }

  /// Calls `step` for each index below `steps`, in order, on whichever lane is free. After an
  /// exception no further step begins, and the exception is thrown here once all lanes are idle.
  void for_each(std::size_t steps, Step const& step);

  /// Calls `action` once on each lane.
  void on_each_lane(std::function<void(Bench&)> const& action);

 private:
  void serve(std::stop_token const& stop, Bench& bench);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::function<void(Bench&)> const* action_ = nullptr;
  std::size_t actions_ = 0;  // how many have been given so far
  std::size_t busy_ = 0;
  std::exception_ptr error_;
  std::atomic<bool> has_failed_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace benchdock::host
