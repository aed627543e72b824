// The batch and unbatch stages.
#include <algorithm>

#include "common/pipeline/stages.hpp"

namespace pipeline {
namespace {

class Batch final : public Stage {
 public:
  Batch(Stream const& stream, Options const& options, std::int64_t size, Remainder remainder,
        Spec const& full)
      : Stage(stream, options),
        size_(size),
        min_size_(remainder == Remainder::kept ? 1 : size),
        full_(full),
        is_fixed_(is_fixed(full)),
        columns_(full.size()) {}

  bool next(Tensor* parts) override {
    auto const filled = is_fixed_ ? fill_fixed(parts) : fill_varying(parts);
    if (filled < min_size_) return false;
    for (std::size_t i = 0; filled < size_ && i < full_.size(); ++i)
      parts[i] = parts[i].head(filled);
    return true;
  }

 private:
  std::int64_t fill_fixed(Tensor* parts) {
    for (std::size_t i = 0; i < full_.size(); ++i) {
      columns_[i] = parts[i].reuse(full_[i].dtype, full_[i].shape);
    }
    std::int64_t filled = 0;
    input_->pull(columns_.data(), filled, size_);
    return filled;
  }

  std::int64_t fill_varying(Tensor* parts) {
    Tuple element(full_.size());
    std::int64_t filled = 0;
    for (; filled < size_ && input_->next(element.data()); ++filled) {
      for (std::size_t i = 0; i < element.size(); ++i) {
        auto const shape = element[i].shape();
        if (filled == 0) parts[i].reuse(full_[i].dtype, prepend(size_, shape));
        if (!std::ranges::equal(shape, parts[i].shape().subspan(1))) {
          fail("batch: element {} of a batch: expected the shape {} like the first, got {}", filled,
               to_string(parts[i].shape().subspan(1)), to_string(shape));
        }
        element[i].write_to(parts[i].mutable_data(), filled);
      }
    }
    return filled;
  }

  std::int64_t size_;
  std::int64_t min_size_;
  Spec const& full_;
  bool is_fixed_;
  std::vector<void*> columns_;
};

class Unbatch final : public Stage {
 public:
  Unbatch(Stream const& stream, Options const& options)
      : Stage(stream, options), batch_(stream.width()) {}

  bool next(Tensor* parts) override {
    if (row_ == rows_ && !refill()) return false;
    for (auto const& tensor : batch_) (parts++)->set_row(tensor, row_);
    ++row_;
    return true;
  }

  void save(Writer& writer) override {
    input_->save(writer);
    writer.integer(rows_ - row_);
    if (row_ < rows_) writer.tensors(batch_);
  }

  void restore(Reader& reader) override {
    input_->restore(reader);
    auto const left = reader.integer();
    if (left == 0) return;
    batch_ = reader.tensors(input_stream().spec());
    rows_ = count_rows(batch_, "unbatch: parts");
    row_ = rows_ - left;
    Reader::require(row_ >= 0);
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    while (filled < wanted && (row_ < rows_ || refill())) {
      auto const count = std::min(wanted - filled, rows_ - row_);
      for (std::size_t i = 0; i < batch_.size(); ++i) {
        auto const bytes = batch_[i].bytes() / rows_;
        std::copy_n(batch_[i].data<char>() + row_ * bytes, count * bytes,
                    static_cast<char*>(columns[i]) + filled * bytes);
      }
      row_ += count;
      filled += count;
    }
  }

  bool refill() {
    for (row_ = rows_ = 0; rows_ == 0; rows_ = count_rows(batch_, "unbatch: parts")) {
      options().throw_if_stopped();
      if (!input_->next(batch_.data())) return false;
    }
    return true;
  }

  Tuple batch_;
  std::int64_t rows_ = 0;
  std::int64_t row_ = 0;
};

}  // namespace

Stream batch(Stream const& input, std::int64_t size, Remainder remainder) {
  check_setting("batch: size", size, 1);
  bool const keeps = remainder == Remainder::kept;
  auto length = input.length();
  if (length > 0) length = length / size + (keeps && length % size != 0 ? 1 : 0);
  return make_stream<Batch>({fmt::format("batch({}{})", size, keeps ? "" : ", whole"),
                             stacked(input.spec(), keeps ? varies : size),
                             length,
                             {input}},
                            size, remainder, stacked(input.spec(), size));
}

Stream unbatch(Stream const& input) {
  auto const rows = count_rows(input.spec(), "unbatch: parts");
  auto length = input.length();
  bool const overflows = length > 0 && __builtin_mul_overflow(length, rows, &length);
  if (overflows || (rows == varies && input.length() != 0) || (rows == 0 && length < 0))
    length = unknown;
  return make_stream<Unbatch>({"unbatch", row_spec(input.spec()), length, {input}});
}

}  // namespace pipeline
