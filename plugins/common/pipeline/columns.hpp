// Blocks of elements with fixed shapes. A block has one array (a column) for each part, and one row
// for each element.
#pragma once

#include "common/pipeline/tensor.hpp"

namespace pipeline {

/// Computes the addresses of rows in columns that the caller owns.
class Layout {
 public:
  explicit Layout(Spec const& spec);

  /// Returns pointers to `row` in each column, which are valid until the next call.
  void* const* from(void* const* columns, std::int64_t row);

  /// Moves row `first + kept[i]` to row `first + i`, for each i. `kept` must be ascending.
  void compact(void* const* columns, std::int64_t first, std::span<std::int32_t const> kept) const;

 private:
  std::vector<std::size_t> row_bytes_;
  std::vector<void*> offset_;
};

/// The most rows that a stage works on at once. Larger blocks amortise a stage's fixed costs, and
/// smaller blocks stay in the L1 cache.
inline constexpr std::int64_t block_rows = 512;

/// Owns the columns for one block: `block_rows` rows of scalars, or fewer rows of larger parts.
class Block {
 public:
  explicit Block(Spec const& spec);

  std::int64_t capacity() const { return capacity_; }
  void* const* columns() const { return columns_.data(); }

 private:
  std::int64_t capacity_ = block_rows;
  Tuple memory_;
  std::vector<void*> columns_;
};

}  // namespace pipeline
