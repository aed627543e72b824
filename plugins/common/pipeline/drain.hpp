// Reads streams natively: to time them, and to keep their elements.
#pragma once

#include "common/pipeline/columns.hpp"
#include "common/pipeline/stream.hpp"

namespace pipeline {

inline constexpr std::int64_t all = INT64_MAX;

/// Pulls elements and drops them, in blocks where `optimize` allows. It keeps its memory, and its
/// last element's, from one pass to the next.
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

/// Appends up to `limit` elements, which it pulls as Drain does. Those before an error are kept.
void collect(Cursor& cursor, std::vector<Tuple>& elements, std::int64_t limit = all);

std::vector<Tuple> collect(Stream const& stream, Options const& options = {},
                           std::int64_t limit = all);

}  // namespace pipeline
