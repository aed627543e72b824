// Presents tensors as a stream of their slices along the first axis.
#include <fmt/format.h>

#include <benchdock/stream.hpp>

#include "worker/runtime/failure.hpp"
#include "worker/streams/extension.hpp"

namespace benchdock::host {
namespace {

class SliceReader : public detail::Position {
 public:
  SliceReader(std::vector<HeldValue> const& tensors, std::int64_t length) : Position(length) {
    for (auto const& held : tensors) {
      AnyTensor const whole(*held.raw().as.tensor);
      Shape const shape(whole.shape().data() + 1, whole.shape().size() - 1);
      firsts_.emplace_back(whole.data(), whole.dtype(), shape);
      bytes_.push_back(shape.count() * size_of(whole.dtype()));
    }
    slices_ = firsts_;
    for (auto const& slice : slices_)
      values_.push_back({.kind = BD_TENSOR, .as = {.tensor = &slice.raw()}});
  }

  std::optional<Element> next() {
    if (left() == 0) return std::nullopt;
    auto const index = take(1);
    for (std::size_t i = 0; i < slices_.size(); ++i) {
      slices_[i] = {row(i, index), firsts_[i].dtype(), firsts_[i].shape()};
    }
    return Element(values_.data(), values_.size());
  }

  void next_block(void* const* columns, std::int64_t wanted, std::int64_t& written) {
    written = std::clamp<std::int64_t>(wanted, 0, left());
    auto const index = take(written);
    for (std::size_t i = 0; i < slices_.size(); ++i) {
      std::copy_n(row(i, index), written * bytes_[i], static_cast<char*>(columns[i]));
    }
  }

 private:
  char const* row(std::size_t part, std::int64_t index) const {
    return static_cast<char const*>(firsts_[part].data()) + index * bytes_[part];
  }

  std::vector<AnyTensor> firsts_;
  std::vector<std::size_t> bytes_;
  std::vector<AnyTensor> slices_;
  std::vector<bd_value> values_;
};

}  // namespace

HeldValue slice_tensors(std::span<bd_value const> tensors) {
  if (tensors.empty()) raise_error("expected at least one tensor to slice, got none");
  std::vector<HeldValue> copies;
  Parts parts;
  std::int64_t length = 0;
  for (auto const& value : tensors) {
    auto const which = tensors.size() > 1 ? fmt::format("tensor {}: ", parts.size()) : "";
    if (value.kind != BD_TENSOR) {
      raise_error(which + "expected a tensor to slice, got " + detail::kind_name(value.kind));
    }
    AnyTensor const tensor(*copies.emplace_back(value, Elements::copy).raw().as.tensor);
    auto const shape = tensor.shape();
    if (shape.empty()) raise_error(which + "expected a first axis to slice, got a scalar");
    if (!parts.empty() && shape[0] != length) {
      raise_error(
          fmt::format("{}expected a first axis of {} like the first tensor's, got the shape {}",
                      which, length, to_string(shape)));
    }
    length = shape[0];
    parts.push_back({tensor.dtype(), {shape.begin() + 1, shape.end()}});
  }
  Stream const stream(std::move(parts), length, [copies, length](Opening /*opening*/) {
    return SliceReader(copies, length);
  });
  return {stream.to_value(), Elements::borrow};
}

}  // namespace benchdock::host
