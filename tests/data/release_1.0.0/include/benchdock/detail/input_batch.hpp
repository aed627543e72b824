// Fresh inputs for a timed body, made in batches so that the clock is not read for each.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

/// How much memory an input holds cannot be seen, but the time to make it can, and little memory
/// can be written in little time. So a batch grows only while it is quick to fill.
template <class Input>
class InputBatch {
 public:
  struct Slot {
    template <class Make>
    Slot(std::in_place_t /*tag*/, Make& make) : input(make()) {}
    Input input;
  };

  /// Destroys the last batch, and makes at most `wanted` inputs.
  template <class Make>
  void refill(Make& make, std::int64_t wanted) {
    auto const size = std::min(capacity_, static_cast<std::size_t>(wanted));
    for (auto& slot : *this) slot.reset();
    if (slots_.size() < size) slots_ = std::vector<std::optional<Slot>>(size);
    size_ = static_cast<std::int64_t>(size);

    auto const start = std::chrono::steady_clock::now();
    for (auto& slot : *this) slot.emplace(std::in_place, make);
    auto const spent = std::chrono::steady_clock::now() - start;

    if (spent < fill_time / 2 && size == capacity_) capacity_ = std::min(2 * size, most_slots);
    if (spent > fill_time) capacity_ = std::max<std::size_t>(1, size / 2);
  }

  std::int64_t size() const { return size_; }
  auto begin() { return slots_.begin(); }
  auto end() { return slots_.begin() + size_; }

 private:
  // Larger batches spread the clock's cost more thinly; smaller ones stay in the cache.
  static constexpr std::chrono::microseconds fill_time{100};
  static constexpr std::size_t most_slots = 128 * std::size_t{1024} / sizeof(Slot) + 1;

  std::vector<std::optional<Slot>> slots_;  // Never resized, as an input may not be movable.
  std::int64_t size_ = 0;
  std::size_t capacity_ = 1;
};

}  // namespace benchdock::detail
#pragma GCC visibility pop
