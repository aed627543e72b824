// Allocates, shares and frees the memory of tensors.
#include "common/pipeline/tensor.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <new>

#include "common/pipeline/error.hpp"

namespace pipeline {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;
constexpr std::size_t cache_line = 64;

std::uintptr_t round_up(std::uintptr_t number, std::size_t multiple) {
  return (number + multiple - 1) / multiple * multiple;
}

}  // namespace

Tensor Tensor::make(DType dtype, Shape shape, bool owns) {
  auto const bytes = static_cast<std::size_t>(count_bytes(dtype, shape));
  std::size_t const header = sizeof(Buffer) + shape.size_bytes();
  std::size_t const alignment = bytes >= 2 * huge_page ? huge_page : cache_line;
  void* const memory = std::malloc(header + (owns ? alignment + bytes : 0));
  if (memory == nullptr) {
    fail("there is no memory for a tensor of {} of shape {}", to_string(dtype), to_string(shape));
  }
  auto* const data = reinterpret_cast<void*>(
      round_up(reinterpret_cast<std::uintptr_t>(memory) + header, alignment));
  // First writes are several times faster with huge pages. If madvise fails, only speed is lost.
  if (owns && alignment == huge_page) madvise(data, bytes / huge_page * huge_page, MADV_HUGEPAGE);

  Tensor tensor;
  tensor.word_.buffer = new (memory)
      Buffer{{1}, nullptr, data, bytes, static_cast<std::uint32_t>(shape.size()), owns};
  tensor.tag_ = static_cast<std::uint32_t>(dtype) + shared;
  std::memcpy(static_cast<char*>(memory) + sizeof(Buffer), shape.data(), shape.size_bytes());
  return tensor;
}

void Tensor::release(Buffer* buffer) noexcept {
  while (buffer != nullptr && buffer->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    std::free(std::exchange(buffer, buffer->parent));
  }
}

Tensor Tensor::allocate(DType dtype, Shape shape) {
  if (!shape.empty()) return make(dtype, shape, true);
  Tensor scalar;
  scalar.set_bits(dtype, 0);
  return scalar;
}

Tensor Tensor::zeros(DType dtype, Shape shape) {
  Tensor tensor = allocate(dtype, shape);
  std::memset(tensor.mutable_data(), 0, tensor.bytes());
  return tensor;
}

Tensor Tensor::copy_of(DType dtype, Shape shape, void const* data) {
  Tensor tensor = allocate(dtype, shape);
  std::copy_n(static_cast<char const*>(data), tensor.bytes(), tensor.mutable_data<char>());
  return tensor;
}

Tensor Tensor::borrow(DType dtype, Shape shape, void const* data) {
  if (shape.empty() || data == nullptr) return copy_of(dtype, shape, data);
  Tensor tensor = make(dtype, shape, false);
  tensor.word_.buffer->data = const_cast<void*>(data);
  return tensor;
}

Tensor Tensor::in_place(DType dtype, Shape shape, void* data) {
  Tensor tensor = borrow(dtype, shape, data);
  if (!tensor.is_scalar()) tensor.word_.buffer->is_writable = true;
  return tensor;
}

void* Tensor::reuse(DType dtype, Shape shape) {
  if (is_scalar() || !word_.buffer->is_writable || this->dtype() != dtype ||
      word_.buffer->references.load(std::memory_order_acquire) != 1 ||
      !std::ranges::equal(this->shape(), shape, std::equal_to())) {
    *this = allocate(dtype, shape);
  }
  return mutable_data();
}

Tensor Tensor::share(Shape shape, std::size_t offset) const {
  Tensor part = borrow(dtype(), shape, data<char>() + offset);
  if (!part.is_scalar()) {
    part.word_.buffer->parent = word_.buffer;
    word_.buffer->references.fetch_add(1, std::memory_order_relaxed);
  }
  return part;
}

Tensor Tensor::row(std::int64_t index) const {
  return share(shape().subspan(1), bytes() / shape()[0] * index);
}

Tensor Tensor::head(std::int64_t count) const {
  return share(prepend(count, shape().subspan(1)), 0);
}

bool Tensor::operator==(Tensor const& other) const {
  return dtype() == other.dtype() && std::ranges::equal(shape(), other.shape()) &&
         std::memcmp(data(), other.data(), bytes()) == 0;
}

Spec spec_of(std::span<Tensor const> tensors) {
  Spec spec;
  for (auto const& tensor : tensors) spec.push_back(tensor.type());
  return spec;
}

bool fits(std::span<Tensor const> tensors, Spec const& spec) {
  return std::ranges::equal(tensors, spec, [](Tensor const& tensor, Type const& type) {
    return fits(tensor.dtype(), tensor.shape(), type);
  });
}

std::int64_t count_rows(std::span<Tensor const> tensors, char const* what) {
  auto const agrees = [&](Tensor const& tensor) {
    return !tensor.is_scalar() && tensor.shape()[0] == tensors[0].shape()[0];
  };
  if (!tensors.empty() && std::ranges::all_of(tensors, agrees)) return tensors[0].shape()[0];
  return count_rows(spec_of(tensors), what);
}

}  // namespace pipeline
