// The streams that have no input: range, from_tensors and from_tensor_slices.
#include <algorithm>

#include "common/pipeline/stages.hpp"

namespace pipeline {
namespace {

/// A cursor whose whole state is an index.
class Indexed : public Cursor {
 public:
  Indexed(Stream const& stream, Options const& options)
      : Cursor(stream, options), length_(stream.length()) {}

  void save(Writer& writer) final { writer.integer(index_); }
  void restore(Reader& reader) final { index_ = reader.integer(0, length_); }

 protected:
  std::int64_t length_;
  std::int64_t index_ = 0;
};

class Range final : public Indexed {
 public:
  // The arithmetic is unsigned, because a range may span more than half of the int64 values.
  Range(Stream const& stream, Options const& options, std::uint64_t start, std::uint64_t step)
      : Indexed(stream, options), start_(start), step_(step) {}

  bool next(Tensor* parts) override {
    if (index_ == length_) return false;
    parts->set_bits(DType::int64, start_ + step_ * index_++);
    return true;
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    auto const count = std::min(wanted - filled, length_ - index_);
    auto* const out = static_cast<std::uint64_t*>(*columns) + filled;
    auto const step = step_;
    auto value = start_ + step * index_;
    for (std::int64_t i = 0; i < count; ++i, value += step) out[i] = value;
    index_ += count;
    filled += count;
  }

  std::uint64_t start_;
  std::uint64_t step_;
};

class Single final : public Indexed {
 public:
  Single(Stream const& stream, Options const& options, Tuple const& parts)
      : Indexed(stream, options), parts_(parts) {}

  bool next(Tensor* parts) override {
    if (index_ == length_) return false;
    std::ranges::copy(parts_, parts);
    ++index_;
    return true;
  }

 private:
  Tuple const& parts_;
};

class Slices final : public Indexed {
 public:
  Slices(Stream const& stream, Options const& options, Tuple const& tensors)
      : Indexed(stream, options), tensors_(tensors), dtype_(tensors[0].dtype()) {
    if (tensors.size() == 1 && stream.spec()[0].is_scalar() && size_of(dtype_) == 8)
      words_ = tensors[0].data<char>();
  }

  bool next(Tensor* parts) override {
    if (index_ == length_) return false;
    if (words_ == nullptr) return next_slices(parts);
    std::uint64_t bits = 0;
    std::memcpy(&bits, words_ + 8 * index_++, 8);
    parts->set_bits(dtype_, bits);
    return true;
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    auto const count = std::min(wanted - filled, length_ - index_);
    if (count == 0) return;
    for (auto const& tensor : tensors_) {
      auto const bytes = tensor.bytes() / length_;
      std::copy_n(tensor.data<char>() + index_ * bytes, count * bytes,
                  static_cast<char*>(*columns++) + filled * bytes);
    }
    index_ += count;
    filled += count;
  }

  [[gnu::noinline]] bool next_slices(Tensor* parts) {
    for (auto const& tensor : tensors_) (parts++)->set_row(tensor, index_);
    ++index_;
    return true;
  }

  std::span<Tensor const> tensors_;
  DType dtype_;
  char const* words_ = nullptr;  // the data, if each element is one 8-byte scalar; else null
};

}  // namespace

Stream range(std::int64_t start, std::int64_t stop, std::int64_t step) {
  if (step == 0) fail("range: step: expected a number other than 0");
  auto const first = static_cast<std::uint64_t>(start);
  auto const last = static_cast<std::uint64_t>(stop);
  auto const stride = static_cast<std::uint64_t>(step);
  std::uint64_t length = 0;
  if (step > 0 && stop > start) length = (last - first - 1) / stride + 1;
  if (step < 0 && stop < start) length = (first - last - 1) / -stride + 1;
  auto name = fmt::format("range({}, {}, {})", start, stop, step);
  if (length > INT64_MAX) fail("{}: its length does not fit in 63 bits", name);
  return make_stream<Range>(
      {std::move(name), {type_of<std::int64_t>()}, static_cast<std::int64_t>(length)}, first,
      stride);
}

Stream from_tensors(Tuple parts) {
  auto const spec = spec_of(parts);
  return make_stream<Single>({"from_tensors" + to_string(spec), spec, 1}, std::move(parts));
}

Stream from_tensor_slices(Tuple tensors) {
  auto const length = count_rows(tensors, "from_tensor_slices: tensors");
  auto const spec = spec_of(tensors);
  return make_stream<Slices>({"from_tensor_slices" + to_string(spec), row_spec(spec), length},
                             std::move(tensors));
}

}  // namespace pipeline
