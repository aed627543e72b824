// The map stage with parallel calls. The consumer's thread reads the input, and a pool of threads
// calls the function.
#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "common/pipeline/read_ahead.hpp"
#include "common/pipeline/stages.hpp"

namespace pipeline {
namespace {

class ParallelMap final : public Cursor {
 public:
  ParallelMap(Stream const& stream, Options const& options, FunctionPtr const& function,
              std::int64_t calls, Order order)
      : Cursor(stream, options),
        function_(*function),
        order_(order),
        input_(input_stream().open(options)),
        free_calls_(calls, {Tuple(input_stream().width()), Tuple(stream.width())}) {}

  ~ParallelMap() override {
    {
      std::scoped_lock const lock(mutex_);
      closing_ = true;
    }
    work_.notify_all();
    for (auto& thread : threads_) thread.join();
  }

  bool next(Tensor* parts) override {
    while (!free_calls_.empty() && input_.next(free_calls_.front().arguments.data())) submit();
    if (window_.empty()) return input_.finish();

    std::unique_lock lock(mutex_);
    if (order_ == Order::kept && waiting_ == window_.begin()) {
      // The consumer needs this result next, so it makes the call instead of waiting.
      run_one(lock, runner_);
    } else {
      wake_one();
    }
    auto call = window_.begin();
    finished_.wait(lock, [&] {
      if (order_ == Order::kept) return call->is_finished;
      call = std::ranges::find_if(window_, &Call::is_finished);
      return call != window_.end();
    });
    free_calls_.splice(free_calls_.begin(), window_, call);
    if (call->error) std::rethrow_exception(call->error);
    std::ranges::swap_ranges(call->results, std::span(parts, call->results.size()));
    return true;
  }

  // Calls in flight are saved as their arguments, so a checkpoint waits for none of them.
  void save(Writer& writer) override {
    input_.save(writer);
    writer.integer(std::ssize(window_));
    for (auto const& call : window_) writer.tensors(call.arguments);
  }

  void restore(Reader& reader) override {
    input_.restore(reader);
    for (auto count = reader.integer(0, std::ssize(free_calls_)); count > 0; --count) {
      free_calls_.front().arguments = reader.tensors(input_stream().spec());
      submit();
    }
  }

 private:
  struct Call {
    Tuple arguments;
    Tuple results;
    bool is_finished = false;
    std::exception_ptr error = {};
  };

  void submit() {
    std::scoped_lock const lock(mutex_);
    auto const call = free_calls_.begin();
    call->is_finished = false;
    window_.splice(window_.end(), free_calls_, call);
    if (waiting_ == window_.end()) waiting_ = call;
  }

  // Wakes one thread, which then wakes the next. Slow calls therefore soon have a thread each, and
  // fast calls do not pay for many wake-ups.
  void wake_one() {
    if (waking_ || waiting_ == window_.end()) return;
    if (idle_ == 0) {
      threads_.emplace_back([this] { work(); });
    } else {
      work_.notify_one();
    }
    waking_ = true;
  }

  void run_one(std::unique_lock<std::mutex>& lock, std::unique_ptr<Runner>& runner) {
    auto& call = *waiting_++;
    call.error = attempt([&] {
      wake_one();
      lock.unlock();
      if (!runner) runner = function_.bind(options().optimize);
      runner->run(call.arguments.data(), call.results.data());
    });
    if (!lock) lock.lock();
    call.is_finished = true;
  }

  void work() {
    std::unique_ptr<Runner> runner;
    for (std::unique_lock lock(mutex_); !closing_; --idle_) {
      waking_ = false;
      while (!closing_ && waiting_ != window_.end()) {
        run_one(lock, runner);
        finished_.notify_one();
      }
      ++idle_;
      if (!closing_) work_.wait(lock);
    }
  }

  Function const& function_;
  Order order_;
  ReadAhead input_;
  std::unique_ptr<Runner> runner_;
  std::list<Call> free_calls_;

  std::mutex mutex_;
  // The calls in flight, in the input's order.
  std::list<Call> window_;
  // The first call that no thread has started.
  std::list<Call>::iterator waiting_ = window_.end();
  std::condition_variable work_;
  std::condition_variable finished_;
  std::vector<std::thread> threads_;
  int idle_ = 0;
  bool waking_ = false;
  bool closing_ = false;
};

}  // namespace

Stream parallel_map(Stream const& input, FunctionPtr function, std::int64_t calls, Order order) {
  check_setting("parallel_map: calls", calls, 1, max_parallel_calls);
  function->check_takes(input.spec(), "parallel_map");
  Stream::Definition definition{
      fmt::format("parallel_map({})", calls), function->results(), input.length(), {input}};
  return make_stream<ParallelMap>(std::move(definition), std::move(function), calls, order);
}

}  // namespace pipeline
