// Blocks of elements with fixed shapes, held as one column for each part.
#pragma once

#include "common/pipeline/tensor.hpp"

namespace pipeline {

/// Addresses the rows of columns that someone else owns.
class Layout {
 public:
  explicit Layout(Spec const& spec);

  /// The columns from a row on; valid until the next call.
  void* const* from(void* const* columns, std::int64_t row);

  /// Moves the rows `first + kept[i]`, which ascend, to `first + i`.
  void compact(void* const* columns, std::int64_t first, std::span<std::int32_t const> kept) const;

 private:
  std::vector<std::size_t> row_bytes_;
  std::vector<void*> offset_;
};

/// The most rows that a stage works on at once. More spread its fixed costs, fewer stay in L1.
inline constexpr std::int64_t block_rows = 512;

/// Room for a block: `block_rows` of scalars, and fewer of larger parts.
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
