// A tensor value of two machine words. A scalar is stored inline; any other tensor points to a
// reference-counted buffer.
#pragma once

#include <atomic>
#include <cstring>
#include <utility>

#include "common/pipeline/type.hpp"

namespace pipeline {

/// A compact, row-major tensor. Copies share their elements, so only the code that made a tensor
/// may write to it, and only before it is copied.
class Tensor {
 public:
  Tensor() = default;

  template <class T>
    requires std::is_arithmetic_v<T>
  Tensor(T value) {
    set(value);
  }

  /// Makes a tensor whose elements are uninitialised.
  static Tensor allocate(DType dtype, Shape shape);
  static Tensor zeros(DType dtype, Shape shape);
  static Tensor copy_of(DType dtype, Shape shape, void const* data);
  /// Wraps existing memory, which must outlive the tensor and its copies.
  static Tensor borrow(DType dtype, Shape shape, void const* data);
  /// Like `borrow`, but `reuse` may write to the memory. Use it to have a result written to a given
  /// address.
  static Tensor in_place(DType dtype, Shape shape, void* data);

  template <class T>
  static Tensor of(std::vector<T> const& elements) {
    auto const length = static_cast<std::int64_t>(elements.size());
    return copy_of(dtype_of<T>, {&length, 1}, elements.data());
  }

  Tensor(Tensor const& other) : word_(other.word_), tag_(other.tag_) {
    if (!is_scalar()) word_.buffer->references.fetch_add(1, std::memory_order_relaxed);
  }
  Tensor(Tensor&& other) noexcept : word_(other.word_), tag_(std::exchange(other.tag_, 0)) {}
  Tensor& operator=(Tensor other) noexcept {
    std::swap(word_, other.word_);
    std::swap(tag_, other.tag_);
    return *this;
  }
  ~Tensor() {
    if (!is_scalar()) [[unlikely]]
      release(word_.buffer);
  }

  bool is_scalar() const { return tag_ < shared; }
  DType dtype() const { return static_cast<DType>(tag_ % shared); }
  Shape shape() const { return is_scalar() ? Shape() : word_.buffer->shape(); }
  Type type() const { return {dtype(), Axes(shape().begin(), shape().end())}; }
  std::size_t bytes() const { return is_scalar() ? size_of(dtype()) : word_.buffer->bytes; }
  std::size_t size() const { return bytes() / size_of(dtype()); }

  template <class T = void>
  T const* data() const {
    return static_cast<T const*>(is_scalar() ? &word_ : word_.buffer->data);
  }
  template <class T = void>
  T* mutable_data() {
    return const_cast<T*>(data<T>());
  }

  /// Returns the value, without checking that the tensor is a scalar of T.
  template <class T>
  T scalar() const {
    std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> value;
    std::memcpy(&value, &word_, sizeof value);
    return static_cast<T>(value);
  }

  /// Returns a scalar's bytes in the low end of a word. The remaining bytes are unspecified.
  std::uint64_t bits() const { return word_.bits; }

  void set_bits(DType dtype, std::uint64_t bits) {
    Word const old = std::exchange(word_, {bits});
    if (std::exchange(tag_, static_cast<std::uint32_t>(dtype)) >= shared) [[unlikely]]
      release(old.buffer);
  }

  template <class T>
  void set(T value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    set_bits(dtype_of<T>, bits);
  }

  /// Makes this a writable tensor of the given type and shape, and returns its data. The current
  /// memory is kept if it matches and is not shared.
  void* reuse(DType dtype, Shape shape);

  /// Returns the slice at an index of the first axis, sharing this tensor's memory.
  Tensor row(std::int64_t index) const;
  /// Assigns `tensor.row(index)`, with a fast path for 8-byte scalars.
  void set_row(Tensor const& tensor, std::int64_t index) {
    if (tensor.word_.buffer->rank == 1 && size_of(tensor.dtype()) == 8) [[likely]] {
      std::uint64_t bits = 0;
      std::memcpy(&bits, static_cast<char const*>(tensor.word_.buffer->data) + index * 8, 8);
      set_bits(tensor.dtype(), bits);
    } else {
      *this = tensor.row(index);
    }
  }

  /// Returns the first `count` slices, sharing this tensor's memory.
  Tensor head(std::int64_t count) const;

  /// Copies the elements to row `index` of a column of tensors of this size.
  void write_to(void* column, std::int64_t index) const {
    if (is_scalar() && size_of(dtype()) == 8) {
      std::memcpy(static_cast<char*>(column) + index * 8, &word_, 8);
    } else if (bytes() != 0) {
      std::memcpy(static_cast<char*>(column) + index * bytes(), data(), bytes());
    }
  }

  /// Tensors are equal if they have the same type, shape and bits.
  bool operator==(Tensor const& other) const;

 private:
  /// The header of an allocation. The axis lengths follow it in memory, and then the elements if
  /// the buffer owns them.
  struct Buffer {
    std::atomic<std::int64_t> references;
    Buffer* parent;
    void* data;
    std::size_t bytes;
    std::uint32_t rank;
    bool is_writable;

    Shape shape() const { return {reinterpret_cast<std::int64_t const*>(this + 1), rank}; }
  };

  union Word {
    std::uint64_t bits;
    Buffer* buffer;
  };

  static constexpr std::uint32_t shared = 256;

  static Tensor make(DType dtype, Shape shape, bool owns);
  [[gnu::noinline]] static void release(Buffer* buffer) noexcept;
  Tensor share(Shape shape, std::size_t offset) const;

  Word word_{0};
  std::uint32_t tag_ = 0;  // the dtype, plus `shared` unless the tensor is a scalar
};

/// The parts of an element, or the arguments or results of a function.
using Tuple = std::vector<Tensor>;

Spec spec_of(std::span<Tensor const> tensors);
bool fits(std::span<Tensor const> tensors, Spec const& spec);

std::int64_t count_rows(std::span<Tensor const> tensors, char const* what);

}  // namespace pipeline
