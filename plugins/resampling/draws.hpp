// A sequence of uniform random numbers whose only state is its position, so it is easy to save.
#pragma once

#include "common/compute/philox_fill.hpp"
#include "common/pipeline/checkpoint.hpp"

namespace resampling {

/// Draw i is word i % 4 of Philox block `first_block + i / 4`, divided by 2^32.
class Draws {
 public:
  Draws(std::uint64_t seed, std::uint64_t pass, std::uint64_t first_block = 0)
      : seed_(seed), pass_(pass), first_block_(first_block) {}

  static double uniform(std::uint32_t word) { return word * 0x1p-32; }

  double next() { return uniform(take(1)[0]); }

  /// Returns the raw words of the next draws: at least one, and at most `max_count`.
  std::span<std::uint32_t const> take(std::uint64_t max_count) {
    auto const offset = position_ % at_once;
    if (offset == 0) [[unlikely]]
      refill();
    auto const count = std::min(max_count, at_once - offset);
    position_ += count;
    return {words_ + offset, count};
  }

  void save(pipeline::Writer& writer) const {
    writer.integer(static_cast<std::int64_t>(position_));
  }

  void restore(pipeline::Reader& reader) {
    position_ = reader.integer();
    refill();
  }

 private:
  /// The number of words generated at once. More words amortise the cost of a call, but are wasted
  /// on a short stream.
  static constexpr std::uint64_t at_once = 256;

  void refill() {
    compute::philox_fill(seed_, first_block_ + position_ / at_once * (at_once / 4), pass_,
                         at_once / 4, words_);
  }

  std::uint64_t seed_;
  std::uint64_t pass_;
  std::uint64_t first_block_;
  std::uint64_t position_ = 0;
  std::uint32_t words_[at_once] = {};
};

}  // namespace resampling
