// A sequence of uniform numbers, whose position is its whole state.
#pragma once

#include "common/pipeline/checkpoint.hpp"
#include "common/random/philox.hpp"

namespace resampling {

/// Draw i is word i % 4 of Philox block `first_block + i / 4`, over 2^32.
class Draws {
 public:
  Draws(std::uint64_t seed, std::uint64_t pass, std::uint64_t first_block = 0)
      : seed_(seed), pass_(pass), first_block_(first_block) {}

  double next() {
    if (position_ % at_once == 0) refill();
    return words_[position_++ % at_once] * 0x1p-32;
  }

  std::int64_t position() const { return static_cast<std::int64_t>(position_); }

  void save(pipeline::Writer& writer) const { writer.integer(position()); }

  void restore(pipeline::Reader& reader) {
    position_ = reader.integer();
    refill();
  }

 private:
  /// Independent blocks overlap in the processor; more of them are wasted on a short stream.
  static constexpr std::uint64_t at_once = 64;

  [[gnu::noinline]] void refill() {
    auto const first = first_block_ + position_ / at_once * (at_once / 4);
    for (std::uint64_t i = 0; i < at_once / 4; ++i) {
      auto const block = philox::block(seed_, first + i, pass_);
      std::memcpy(words_ + 4 * i, block.words, sizeof block.words);
    }
  }

  std::uint64_t seed_;
  std::uint64_t pass_;
  std::uint64_t first_block_;
  std::uint64_t position_ = 0;
  std::uint32_t words_[at_once] = {};
};

}  // namespace resampling
