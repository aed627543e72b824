// Reuses buffers of one size, and measures how many are ever in use at once.
#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <memory>
#include <mutex>
#include <vector>

namespace accumulate_n {

/// A buffer from a pool. It returns to the pool when its last owner releases it.
using Buffer = std::shared_ptr<float>;

/// A thread-safe pool, which must outlive its buffers.
class BufferPool {
 public:
  explicit BufferPool(std::size_t size) : size_(size) {}

  /// Returns an uninitialised buffer: the most recently freed, which is the likeliest to be cached.
  Buffer take() {
    return {pop(), [this](float* buffer) {
              std::scoped_lock const lock(mutex_);
              free_.push_back(buffer);
            }};
  }

  std::size_t size() const { return size_; }

  /// Returns the peak memory in use. A buffer is allocated only when all others are in use, so the
  /// number of buffers is the peak.
  std::size_t peak_bytes() const { return all_.size() * size_ * sizeof(float); }

 private:
  struct alignas(64) Line {
    float elements[16];
  };

  float* pop() {
    std::scoped_lock const lock(mutex_);
    if (free_.empty()) {
      all_.push_back(std::make_unique_for_overwrite<Line[]>(size_ / 16 + 1));
      free_.reserve(all_.capacity());  // Giving a buffer back must not throw.
      return reinterpret_cast<float*>(all_.back().get());
    }
    float* const buffer = free_.back();
    free_.pop_back();
    return buffer;
  }

  std::size_t size_;
  tbb::spin_mutex mutex_;
  std::vector<std::unique_ptr<Line[]>> all_;
  std::vector<float*> free_;
};

}  // namespace accumulate_n
