// Opens streams, saves and resumes cursors, and fills columns one element at a time.
#include "common/pipeline/stream.hpp"

#include "common/pipeline/stats.hpp"
#include "common/random/philox.hpp"

namespace pipeline {

Options Options::in_pass(std::int64_t index) const {
  Options inner = *this;
  // Index 0 is mixed in too, or passes (0, k) and (k, 0) of nested repeats would be the same.
  inner.pass = philox::block(pass, static_cast<std::uint64_t>(index)).pair(0);
  return inner;
}

Stream::Stream(Definition definition, Open open)
    : shared_(
          std::make_shared<std::pair<Definition, Open>>(std::move(definition), std::move(open))) {
  if (spec().empty()) fail("{}: expected elements of at least one part", shared_->first.name);
}

std::unique_ptr<Cursor> Stream::open(Options const& options) const {
  auto cursor = shared_->second(*this, options);
  return options.stats != nullptr ? options.stats->record(std::move(cursor)) : std::move(cursor);
}

std::string describe(Stream const& stream) {
  auto const& inputs = stream.definition().inputs;
  std::string text = stream.definition().name;
  if (inputs.size() == 1) return text + " <- " + describe(inputs[0]);
  for (auto const& input : inputs) text += " {" + describe(input) + "}";
  return text;
}

void Cursor::pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) {
  pull_each(columns, filled, wanted);
}

void Cursor::pull_each(void* const* columns, std::int64_t& filled, std::int64_t wanted) {
  std::size_t const width = stream_.width();
  element_.resize(width);
  Tensor* const parts = element_.data();
  if (auto const& type = stream_.spec()[0];
      width == 1 && type.is_scalar() && size_of(type.dtype) == 8) {
    // The fast path for one 8-byte scalar, which is the usual element: this loop keeps its
    // addresses in registers.
    auto* const column = static_cast<char*>(*columns);
    for (auto row = filled; row < wanted && next(parts); filled = ++row) {
      auto const bits = parts->bits();
      std::memcpy(column + 8 * row, &bits, 8);
    }
    return;
  }
  for (; filled < wanted && next(parts); ++filled) {
    for (std::size_t i = 0; i < width; ++i) parts[i].write_to(columns[i], filled);
  }
}

std::string identity(Stream const& stream, Options const& options) {
  return fmt::format("{} in pass {} of {}", to_string(stream.spec()), options.pass,
                     describe(stream));
}

std::string checkpoint(Cursor& cursor) {
  Writer writer;
  cursor.save(writer);
  return seal(identity(cursor.stream(), cursor.options()), writer.bytes());
}

std::unique_ptr<Cursor> resume(Stream const& stream, std::string_view checkpoint,
                               Options const& options) {
  Reader reader(unseal(identity(stream, options), checkpoint));
  auto cursor = stream.open(options);
  cursor->restore(reader);
  Reader::require(reader.is_spent());
  return cursor;
}

}  // namespace pipeline
