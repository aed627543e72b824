// Receives a step's inputs as they are produced, and adds them when its method allows.
#pragma once

#include <algorithm>

#include "accumulate_n/add_n.hpp"
#include "accumulate_n/step/buffer_pool.hpp"
#include "accumulate_n/step/step.hpp"

namespace accumulate_n {

class Collector {
 public:
  Collector(Method method, BufferPool& pool) : method_(method), pool_(pool) {}

  void begin() {
    sum_.reset();
    if (method_ == Method::shape) start_from_zero();
  }

  /// Takes one input, from any thread. `places` are its positions in the list of terms.
  void receive(std::span<std::size_t const> places, Buffer input) {
    // The lock spins, because waking a sleeping thread takes longer than an addition.
    std::scoped_lock const lock(mutex_);
    arrays_.insert(arrays_.end(), places.size(), input.get());
    waiting_.push_back(std::move(input));
    bool const gives_shape =
        method_ == Method::merge || (method_ == Method::first && std::ranges::count(places, 0) > 0);
    if (!sum_ && gives_shape) start_from_zero();
    if (!sum_) return;
    add_to_partial(waiting_terms(), sum_.get());
    release_waiting();
  }

  /// Returns the sum. Call it after every input has been received.
  float const* finish(int threads) {
    if (method_ == Method::add_n) {
      sum_ = pool_.take();
      add_n_simd(waiting_terms(), sum_.get(), threads);
      release_waiting();
    }
    return sum_.get();
  }

 private:
  void start_from_zero() {
    sum_ = pool_.take();
    std::fill_n(sum_.get(), pool_.size(), 0.0F);
  }

  Terms waiting_terms() const {
    return {Type::float32, pool_.size(), arrays_.data(), arrays_.size()};
  }

  void release_waiting() {
    waiting_.clear();
    arrays_.clear();
  }

  Method method_;
  BufferPool& pool_;
  tbb::spin_mutex mutex_;
  Buffer sum_;
  std::vector<Buffer> waiting_;
  // The data of the waiting buffers, repeated once for each position in the list of terms.
  std::vector<void const*> arrays_;
};

}  // namespace accumulate_n
