// Divides a request among CUDA threads. It is plain C++, so that tests can run it on the CPU.
//
// A thread block takes one tile of the output. Its threads first set up the tile's rows in shared
// memory. Then, in each pass, each thread turns one Philox block into 16 bytes of samples.
#pragma once

#include <algorithm>

#include "common/random/philox.hpp"
#include "truncated_normal/scalar_formulas.hpp"

namespace truncated_normal {

template <class T>
class Grid {
 public:
  static constexpr int threads = 256;
  static constexpr int per_thread = 16 / sizeof(T);
  struct alignas(16) SharedRow : scalar::Row<T> {};

  /// The request must not be empty.
  explicit Grid(Request const& request) : request_(request) {
    // More passes in a tile amortise the set-up's latency. They are limited so that a large GPU
    // still gets enough tiles, and a tile has no more rows than threads.
    constexpr std::int64_t pass = threads * per_thread;
    std::int64_t const by_rows = std::min(request.row_length, 16 * pass) * (threads - 2) / pass;
    std::int64_t const by_size = request.size() / (pass * 2048);
    tile_ = static_cast<int>(pass * std::clamp<std::int64_t>(std::min(by_rows, by_size), 1, 16));
  }

  std::int64_t tiles() const { return (request_.size() + tile_ - 1) / tile_; }
  std::size_t max_rows() const {
    return (tile_ + request_.row_length - 2) / request_.row_length + 1;
  }

  /// The part of the request that one thread block sees. Within it, indices have 32 bits.
  struct Tile {
    std::int64_t begin;
    std::int64_t first_row;
    unsigned size;
    unsigned row_length;  // the length of a row, capped at the length of a tile
    unsigned skipped;     // how much of the first (capped) row lies before the tile
  };

  BENCHDOCK_INLINE Tile tile(std::int64_t index) const {
    auto const at_most_a_tile = [&](std::int64_t count) {
      return static_cast<unsigned>(count < tile_ ? count : tile_);
    };
    std::int64_t const begin = index * tile_;
    std::int64_t const first_row = begin / request_.row_length;
    unsigned const length = at_most_a_tile(request_.row_length);
    return {begin, first_row, at_most_a_tile(request_.size() - begin), length,
            length - at_most_a_tile((first_row + 1) * request_.row_length - begin)};
  }

  BENCHDOCK_INLINE void set_up(Tile const& tile, unsigned thread, SharedRow* rows) const {
    unsigned const count = (tile.skipped + tile.size - 1) / tile.row_length + 1;
    for (unsigned row = thread; row < count; row += threads) {
      rows[row] = {scalar::row_for<T>(request_.distribution(tile.first_row + row))};
    }
  }

  /// Writes one thread's samples of the tile. `samples` must be aligned to 16 bytes.
  BENCHDOCK_INLINE void sample(Tile const& tile, unsigned thread, SharedRow const* rows,
                               T* samples) const {
    std::uint64_t const first_block = static_cast<std::uint64_t>(tile.begin) / per_thread;
    T* const out = samples + tile.begin;
    for (unsigned i = thread * per_thread; i < tile.size; i += threads * per_thread) {
      auto const bits = philox::block(request_.seed, first_block + i / per_thread);
      unsigned const row = (tile.skipped + i) / tile.row_length;
      unsigned const row_end = (row + 1) * tile.row_length - tile.skipped;
      if (i + per_thread > row_end || i + per_thread > tile.size) {
        sample_across_rows(tile, i, bits, rows, out);
      } else if (SharedRow const own = rows[row]; is_offset(own)) {
        sample_packet<scalar::Offset>(own, bits, out + i);
      } else {
        sample_packet<scalar::Central>(own, bits, out + i);
      }
    }
  }

 private:
  struct alignas(16) Packet {
    T samples[per_thread];
  };

  static BENCHDOCK_INLINE scalar::Draw<T> draw(philox::Block const& bits, int index) {
    if constexpr (sizeof(T) == 4) {
      return scalar::draw_from<T>(bits.words[index]);
    } else {
      return scalar::draw_from<T>(bits.pair(index));
    }
  }

  template <class Form>
  static BENCHDOCK_INLINE void sample_packet(scalar::Row<T> const& row, philox::Block const& bits,
                                             T* out) {
    Packet packet;
    for (int k = 0; k < per_thread; ++k) {
      packet.samples[k] = scalar::sample_as<Form>(row, draw(bits, k));
    }
    *reinterpret_cast<Packet*>(out) = packet;
  }

  static BENCHDOCK_INLINE void sample_across_rows(Tile const& tile, unsigned i,
                                                  philox::Block const& bits, SharedRow const* rows,
                                                  T* out) {
    for (int k = 0; k < per_thread; ++k, ++i) {
      if (i >= tile.size) continue;
      out[i] = scalar::sample_lanes<T>(rows[(tile.skipped + i) / tile.row_length], draw(bits, k));
    }
  }

  Request request_;
  int tile_;
};

}  // namespace truncated_normal
