// Reads whole streams, either to time them or to collect their elements.
#pragma once

#include "common/pipeline/columns.hpp"
#include "common/pipeline/stream.hpp"

namespace pipeline {

inline constexpr std::int64_t all = INT64_MAX;

/// Reads elements and discards them, in blocks where `optimize` allows. It reuses its buffers, and
/// the memory of the last element, from one pass to the next.
class Drain {
 public:
  Drain(Stream stream, Options const& options);

  /// Opens the stream, reads up to `limit` elements, and returns their number.
  std::int64_t pass(std::int64_t limit = all) { return read(*stream_.open(options_), limit); }
  std::int64_t read(Cursor& cursor, std::int64_t limit = all);

 private:
  Stream stream_;
  Options options_;
  Tuple element_;
  std::optional<Block> block_;
};

/// Reads up to `limit` elements as Drain does, and appends them to `elements`. If reading throws,
/// the elements before the error are kept.
void collect(Cursor& cursor, std::vector<Tuple>& elements, std::int64_t limit = all);

std::vector<Tuple> collect(Stream const& stream, Options const& options = {},
                           std::int64_t limit = all);

}  // namespace pipeline
