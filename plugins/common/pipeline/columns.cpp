// Allocates, offsets and compacts columns.
#include "common/pipeline/columns.hpp"

#include <algorithm>

namespace pipeline {
namespace {

/// Compacts one column. For the usual sizes `Bytes` is a compile-time constant, which turns each
/// copy into one move instruction.
template <class Bytes>
void compact_column(char* rows, Bytes bytes, std::span<std::int32_t const> kept) {
  for (std::size_t i = 0; i < kept.size(); ++i) {
    std::memmove(rows + i * bytes, rows + kept[i] * bytes, bytes);
  }
}

}  // namespace

Layout::Layout(Spec const& spec) : offset_(spec.size()) {
  for (auto const& type : spec) row_bytes_.push_back(count_bytes(type.dtype, type.shape));
}

void* const* Layout::from(void* const* columns, std::int64_t row) {
  for (std::size_t i = 0; i < offset_.size(); ++i) {
    offset_[i] = static_cast<char*>(columns[i]) + row * row_bytes_[i];
  }
  return offset_.data();
}

void Layout::compact(void* const* columns, std::int64_t first,
                     std::span<std::int32_t const> kept) const {
  for (std::size_t i = 0; i < row_bytes_.size(); ++i) {
    std::size_t const bytes = row_bytes_[i];
    char* const rows = static_cast<char*>(columns[i]) + first * bytes;
    if (bytes == 8) {
      compact_column(rows, std::integral_constant<std::size_t, 8>(), kept);
    } else if (bytes == 4) {
      compact_column(rows, std::integral_constant<std::size_t, 4>(), kept);
    } else if (bytes != 0) {
      compact_column(rows, bytes, kept);
    }
  }
}

Block::Block(Spec const& spec) {
  for (auto const& type : spec) {
    auto const bytes = std::max<std::int64_t>(count_bytes(type.dtype, type.shape), 1);
    capacity_ = std::clamp<std::int64_t>(block_rows * 8 / bytes, 1, capacity_);
  }
  for (auto const& type : spec) {
    memory_.push_back(Tensor::allocate(type.dtype, prepend(capacity_, type.shape)));
    columns_.push_back(memory_.back().mutable_data());
  }
}

}  // namespace pipeline
