// Runs a lowered graph on the thread pool.
//
// One thread at a time is the driver: it moves values, and runs the cheap nodes inline, with no
// lock. A thread that finishes a costly node leaves it for the driver, or becomes the driver if
// there is none. So no thread ever waits for another.
#include <mutex>
#include <optional>

#include "control_flow/executors/dataflow.hpp"
#include "control_flow/executors/tasks.hpp"

namespace control_flow {
namespace {

/// The driver fires at most this many nodes before it hands out costly nodes and collects finished
/// nodes.
constexpr int firings_between_looks = 64;

class InterOp final : public Runner {
 public:
  InterOp(Graph const& graph, Execution const& execution)
      : flow_(graph, execution), threads_(execution.threads) {}

  void run(Tensor const* arguments, Tensor* results) override {
    flow_.start(arguments, results);
    is_driven_ = true;
    work(drive());
    if (has_spawned_.load(std::memory_order_acquire)) {
      tasks_->wait();
      has_spawned_ = false;
    }
    if (!error_) return;
    flow_.reset();
    std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  using Firing = Dataflow::Firing;

  struct Finished {
    Firing firing;
    std::exception_ptr error;
  };

  void work(std::optional<Firing> firing) {
    for (; firing; firing = drive()) {
      Finished finished{*firing, pipeline::attempt([&] { flow_.compute(*firing); })};
      std::scoped_lock const lock(mutex_);
      finished_.push_back(std::move(finished));
      if (std::exchange(is_driven_, true)) return;
    }
  }

  /// Fires nodes until none is ready. Returns a costly node for this thread to compute, if any.
  std::optional<Firing> drive() {
    std::optional<Firing> mine;
    for (bool is_ready = true; is_ready || !taken_.empty();) {
      if (!error_) error_ = pipeline::attempt([&] { is_ready = step(mine); });
      if (error_) {
        is_ready = false;
        costly_.clear();
      }
      in_flight_ -= std::ssize(taken_);
      taken_.clear();
      if (in_flight_ == 0) continue;  // No other thread is working, so no lock is needed.
      std::scoped_lock const lock(mutex_);
      if (!is_ready && finished_.empty()) {
        is_driven_ = false;
        break;
      }
      std::swap(taken_, finished_);
    }
    return mine;
  }

  /// Completes the nodes that have finished, fires some more, and returns whether more are ready.
  bool step(std::optional<Firing>& mine) {
    for (auto const& [firing, error] : taken_) {
      if (error) std::rethrow_exception(error);
      flow_.complete(firing);
    }
    bool const is_ready = flow_.advance(firings_between_looks, costly_);
    if (mine && is_ready) spawn(*std::exchange(mine, std::nullopt));
    for (auto const firing : costly_) {
      ++in_flight_;
      if (mine || is_ready) {
        spawn(firing);
      } else {
        mine = firing;
      }
    }
    costly_.clear();
    return is_ready;
  }

  void spawn(Firing firing) {
    if (!tasks_) tasks_.emplace(threads_);
    has_spawned_ = true;
    tasks_->spawn([this, firing] { work(firing); });
  }

  // Only the current driver uses these members.
  Dataflow flow_;
  int threads_;
  std::vector<Firing> costly_;
  std::vector<Finished> taken_;
  std::int64_t in_flight_ = 0;
  std::exception_ptr error_;
  std::optional<Tasks> tasks_;
  std::atomic<bool> has_spawned_ = false;

  std::mutex mutex_;
  std::vector<Finished> finished_;
  bool is_driven_ = false;
};

}  // namespace

std::unique_ptr<Runner> bind_inter_op(Graph const& graph, Execution const& execution) {
  return std::make_unique<InterOp>(graph, execution);
}

}  // namespace control_flow
