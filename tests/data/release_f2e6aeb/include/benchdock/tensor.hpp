// Tensors: views of compact row-major memory, and Array, which owns its memory.
#pragma once

#include <algorithm>
#include <benchdock/dtype.hpp>
#include <benchdock/error.hpp>
#include <initializer_list>
#include <memory>
#include <new>
#include <vector>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// A view of the lengths of a tensor's axes. A Shape made from a braced list is valid only until
/// the end of that expression.
class Shape {
 public:
  Shape() = default;
  Shape(std::int64_t const* lengths, std::size_t rank) : lengths_(lengths), rank_(rank) {}
  Shape(std::initializer_list<std::int64_t> lengths) : Shape(lengths.begin(), lengths.size()) {}
  Shape(std::vector<std::int64_t> const& lengths) : Shape(lengths.data(), lengths.size()) {}

  std::size_t size() const { return rank_; }
  bool empty() const { return rank_ == 0; }
  std::int64_t const* data() const { return lengths_; }
  std::int64_t const* begin() const { return lengths_; }
  std::int64_t const* end() const { return lengths_ + rank_; }
  std::int64_t operator[](std::size_t axis) const { return lengths_[axis]; }
  std::int64_t back() const { return lengths_[rank_ - 1]; }

  /// The number of elements.
  std::size_t count() const {
    std::size_t product = 1;
    for (auto const length : *this) product *= static_cast<std::size_t>(length);
    return product;
  }

  /// Whether the shape is valid: no length is negative, and the size in bytes fits in 63 bits.
  bool fits(DType dtype) const {
    auto bytes = static_cast<std::int64_t>(size_of(dtype));
    for (auto const length : *this) {
      if (length < 0 || (length > 0 && __builtin_mul_overflow(bytes, length, &bytes))) return false;
    }
    return true;
  }

  friend bool operator==(Shape a, Shape b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }
  friend bool operator!=(Shape a, Shape b) { return !(a == b); }

 private:
  std::int64_t const* lengths_ = nullptr;
  std::size_t rank_ = 0;
};

/// Returns text such as "(9, 10)".
inline std::string to_string(Shape shape) {
  std::string text = "(";
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    text += (axis == 0 ? "" : ", ") + std::to_string(shape[axis]);
  }
  return text + ")";
}

template <class T>
class Tensor;

/// A view of a tensor whose element type is known only at run time.
class AnyTensor {
 public:
  AnyTensor() = default;
  AnyTensor(bd_tensor const& raw) : raw_(raw) {}
  AnyTensor(void const* data, DType dtype, Shape shape)
      : raw_{const_cast<void*>(data),
             BD_CPU,
             0,
             static_cast<std::int32_t>(shape.size()),
             dtype,
             shape.data(),
             nullptr,
             0} {}

  DType dtype() const { return raw_.dtype; }
  Shape shape() const { return {raw_.shape, static_cast<std::size_t>(raw_.ndim)}; }
  std::size_t size() const { return raw_.data == nullptr ? 0 : shape().count(); }
  std::size_t bytes() const { return size() * size_of(dtype()); }
  void* data() const { return raw_.data; }
  bd_tensor const& raw() const { return raw_; }

  template <class T>
  bool holds() const {
    return dtype() == dtype_of<T>();
  }

  /// Returns a view of the elements as T. Raises an error if the tensor holds another type.
  template <class T>
  Tensor<T> as() const {
    if (holds<T>()) return Tensor<T>(raw_);
    detail::raise(BD_ERROR, "expected a tensor of " + to_string(dtype_of<T>()) + ", got one of " +
                                to_string(dtype()));
    return {};
  }

 private:
  bd_tensor raw_{};
};

/// A view of a tensor of T, indexed as one flat run of elements.
template <class T>
class Tensor : public AnyTensor {
 public:
  Tensor() = default;
  Tensor(T* data, Shape shape) : AnyTensor(data, dtype_of<T>(), shape), size_(shape.count()) {}
  /// Views `raw` without checking that its element type is T.
  explicit Tensor(bd_tensor const& raw) : AnyTensor(raw), size_(shape().count()) {}

  /// Converts a writable view to a read-only view.
  template <class U, class = std::enable_if_t<std::is_same_v<U const, T> && !std::is_const_v<U>>>
  Tensor(Tensor<U> const& writable) : AnyTensor(writable), size_(writable.size()) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the same answers, cached or typed.
  std::size_t size() const { return size_; }
  T* data() const { return static_cast<T*>(AnyTensor::data()); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)
  bool empty() const { return size_ == 0; }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  std::size_t size_ = 0;
};

/// A tensor that owns its elements: zeroed, and aligned to 64 bytes. It can be moved, not copied.
template <class T>
class Array : public Tensor<T> {
 public:
  Array() = default;
  explicit Array(Shape shape) : lengths_(shape.begin(), shape.end()) {
    if (!shape.fits(dtype_of<T>())) {
      detail::raise(BD_ERROR, "a tensor cannot have the shape " + to_string(shape));
      return;
    }
    elements_.reset(static_cast<T*>(::operator new(shape.count() * sizeof(T), alignment)));
    std::uninitialized_value_construct_n(elements_.get(), shape.count());
    static_cast<Tensor<T>&>(*this) = Tensor<T>(elements_.get(), lengths_);
  }
  explicit Array(std::initializer_list<std::int64_t> shape) : Array(Shape(shape)) {}
  Array(Shape shape, std::vector<T> const& elements) : Array(shape) {
    if (elements.size() == this->size()) {
      std::copy(elements.begin(), elements.end(), this->begin());
    } else {
      detail::raise(BD_ERROR, std::to_string(elements.size()) + " elements do not fill the shape " +
                                  to_string(shape));
    }
  }

 private:
  static constexpr std::align_val_t alignment{64};
  struct Free {
    void operator()(T* elements) const { ::operator delete(elements, alignment); }
  };

  std::vector<std::int64_t> lengths_;
  std::unique_ptr<T, Free> elements_;
};

/// A view of a list of tensors; `View` is AnyTensor or Tensor<T>.
template <class View>
class TensorList {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = View;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = View;

    explicit Iterator(bd_value const* item = nullptr) : item_(item) {}
    View operator*() const { return View(*item_->as.tensor); }
    Iterator& operator++() { return ++item_, *this; }
    Iterator operator++(int) { return Iterator(item_++); }
    bool operator==(Iterator other) const { return item_ == other.item_; }
    bool operator!=(Iterator other) const { return item_ != other.item_; }

   private:
    bd_value const* item_;
  };

  TensorList() = default;
  TensorList(bd_value const* items, std::size_t size) : items_(items), size_(size) {}

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  View operator[](std::size_t index) const { return *Iterator(items_ + index); }
  Iterator begin() const { return Iterator(items_); }
  Iterator end() const { return Iterator(items_ + size_); }

 private:
  bd_value const* items_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace benchdock
#pragma GCC visibility pop
