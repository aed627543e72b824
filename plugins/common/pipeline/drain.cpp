// Reads a stream to its end or to a limit, in blocks where possible and otherwise by element.
#include "common/pipeline/drain.hpp"

#include <algorithm>

namespace pipeline {
namespace {

/// Parts larger than this are read by element, because sharing them is cheaper than copying them
/// into a column.
constexpr std::int64_t max_bytes_in_blocks = 256;

std::optional<Block> block_for(Spec const& spec, Options const& options) {
  auto const is_small = [](Type const& type) {
    return count_bytes(type.dtype, type.shape) <= max_bytes_in_blocks;
  };
  if (options.optimize && is_fixed(spec) && std::ranges::all_of(spec, is_small)) return Block(spec);
  return std::nullopt;
}

}  // namespace

Drain::Drain(Stream stream, Options const& options)
    : stream_(std::move(stream)),
      options_(options),
      element_(stream_.width()),
      block_(block_for(stream_.spec(), options)) {}

std::int64_t Drain::read(Cursor& cursor, std::int64_t limit) {
  std::int64_t count = 0;
  if (!block_) {
    for (Tensor* const parts = element_.data(); count < limit && cursor.next(parts);) ++count;
    return count;
  }
  for (auto rows = block_->capacity(); rows == block_->capacity(); count += rows) {
    rows = 0;
    cursor.pull(block_->columns(), rows, std::min(block_->capacity(), limit - count));
  }
  return count;
}

void collect(Cursor& cursor, std::vector<Tuple>& elements, std::int64_t limit) {
  auto const& spec = cursor.stream().spec();
  auto const block = block_for(spec, cursor.options());
  if (!block) {
    for (Tuple parts(spec.size()); limit > 0 && cursor.next(parts.data()); --limit) {
      elements.push_back(parts);
    }
    return;
  }
  Layout layout(spec);
  for (auto rows = block->capacity(); rows == block->capacity(); limit -= rows) {
    rows = 0;
    auto const error =
        attempt([&] { cursor.pull(block->columns(), rows, std::min(block->capacity(), limit)); });
    for (std::int64_t row = 0; row < rows; ++row) {
      auto const* data = layout.from(block->columns(), row);
      auto& parts = elements.emplace_back();
      for (auto const& type : spec)
        parts.push_back(Tensor::copy_of(type.dtype, type.shape, *data++));
    }
    if (error) std::rethrow_exception(error);
  }
}

std::vector<Tuple> collect(Stream const& stream, Options const& options, std::int64_t limit) {
  std::vector<Tuple> elements;
  collect(*stream.open(options), elements, limit);
  return elements;
}

}  // namespace pipeline
