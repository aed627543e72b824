// Makes fresh inputs for a timed body in batches, so that the clock is not paused for each input.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

/// A batch of inputs that limits its own memory. The size of an input is unknown, but an input that
/// is quick to make cannot have written much memory, so the batch grows only while it is quick to
/// fill.
template <class Input>
class InputBatch {
 public:
  struct Slot {
    template <class Make>
    Slot(std::in_place_t /*tag*/, Make& make) : input(make()) {}
    Input input;
  };

  /// Destroys the previous batch, and makes at most `wanted` inputs.
  template <class Make>
  void refill(Make& make, std::int64_t wanted) {
    auto const size = smaller(capacity_, static_cast<std::size_t>(wanted));
    for (auto& slot : *this) slot.reset();
    if (slots_.size() < size) slots_ = std::vector<std::optional<Slot>>(size);
    size_ = static_cast<std::int64_t>(size);

    auto const start = std::chrono::steady_clock::now();
    for (auto& slot : *this) slot.emplace(std::in_place, make);
    auto const spent = std::chrono::steady_clock::now() - start;

    if (spent < fill_time / 2 && size == capacity_) capacity_ = smaller(2 * size, max_slots);
    if (spent > fill_time) capacity_ = size > 1 ? size / 2 : 1;
  }

  std::int64_t size() const { return size_; }
  auto begin() { return slots_.begin(); }
  auto end() { return slots_.begin() + size_; }

 private:
  // <algorithm> would take longer to parse than all of the SDK's own code for cases.
  static std::size_t smaller(std::size_t a, std::size_t b) { return a < b ? a : b; }

  // Larger batches spread the clock's cost more thinly; smaller ones stay in the cache.
  static constexpr std::chrono::microseconds fill_time{100};
  static constexpr std::size_t max_slots = 128 * std::size_t{1024} / sizeof(Slot) + 1;

  // Replaced rather than resized, because an input may not be movable.
  std::vector<std::optional<Slot>> slots_;
  std::int64_t size_ = 0;
  std::size_t capacity_ = 1;
};

}  // namespace benchdock::detail
#pragma GCC visibility pop
