// The prefetch stage: a thread that fills a ring of elements.
#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "common/pipeline/read_ahead.hpp"
#include "common/pipeline/stages.hpp"

namespace pipeline {
namespace {

class Prefetch final : public Cursor {
 public:
  Prefetch(Stream const& stream, Options const& options, std::int64_t capacity)
      : Cursor(stream, options),
        capacity_(capacity),
        stop_{options.stop},
        input_(input_stream().open({options.optimize, options.pass, options.stats, &stop_})),
        ring_(capacity * stream.width()) {}

  ~Prefetch() override {
    stop_.requested = true;
    pause();
  }

  bool next(Tensor* parts) override {
    if (!thread_.joinable()) thread_ = std::thread([this] { fill(); });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return read_ < written_ || ended_; });
    if (read_ == written_) return input_.finish();
    std::ranges::swap_ranges(slot(read_++), std::span(parts, stream().width()));
    lock.unlock();
    changed_.notify_one();
    return true;
  }

  void save(Writer& writer) override {
    pause();
    input_.save(writer);
    writer.integer(written_ - read_);
    for (auto i = read_; i < written_; ++i) writer.tensors(slot(i));
  }

  void restore(Reader& reader) override {
    input_.restore(reader);
    for (auto const count = reader.integer(0, capacity_); written_ < count; ++written_) {
      std::ranges::move(reader.tensors(stream().spec()), slot(written_).begin());
    }
  }

 private:
  std::span<Tensor> slot(std::int64_t index) {
    return {&ring_[index % capacity_ * stream().width()], stream().width()};
  }

  void fill() {
    for (std::unique_lock lock(mutex_); !ended_; changed_.notify_one()) {
      changed_.wait(lock, [&] { return written_ - read_ < capacity_ || pausing_; });
      if (pausing_) return;
      lock.unlock();
      bool const found = input_.next(slot(written_).data());
      lock.lock();
      written_ += found ? 1 : 0;
      ended_ = !found;
    }
  }

  /// Ends the thread once it has read its current element. `next` starts a new thread.
  void pause() {
    if (!thread_.joinable()) return;
    {
      std::scoped_lock const lock(mutex_);
      pausing_ = true;
    }
    changed_.notify_one();
    thread_.join();
    pausing_ = false;
  }

  std::int64_t capacity_;
  Stop stop_;
  ReadAhead input_;
  Tuple ring_;

  std::mutex mutex_;
  // Serves both threads. The ring cannot be both full and empty, so at most one of them waits.
  std::condition_variable changed_;
  std::int64_t read_ = 0;
  std::int64_t written_ = 0;
  bool ended_ = false;
  bool pausing_ = false;
  std::thread thread_;
};

}  // namespace

Stream prefetch(Stream const& input, std::int64_t count) {
  check_setting("prefetch: count", count, 1, max_prefetched);
  return make_stream<Prefetch>(
      {fmt::format("prefetch({})", count), input.spec(), input.length(), {input}}, count);
}

}  // namespace pipeline
