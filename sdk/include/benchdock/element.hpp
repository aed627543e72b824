// Elements, which streams yield and functions take and return, and the types of their parts.
#pragma once

#include <benchdock/abi_streams.h>

#include <benchdock/tensor.hpp>
#include <benchdock/value.hpp>
#include <cstring>

#pragma GCC visibility push(hidden)
namespace benchdock {
namespace detail {

inline std::string counted(std::size_t count, char const* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace detail

/// Special stream lengths, for a stream that never ends and for one whose length is not known.
inline constexpr std::int64_t endless = BD_LENGTH_ENDLESS;
inline constexpr std::int64_t unknown_length = BD_LENGTH_UNKNOWN;
/// Stands for the length of an axis that differs between elements.
inline constexpr std::int64_t varies = BD_AXIS_VARIES;

/// The type of one part of an element.
struct Part {
  DType dtype{};
  std::vector<std::int64_t> shape = {};
  std::string name = {};  ///< the label that `benchdock call` prints; may be empty

  bool admits(AnyTensor const& tensor) const {
    auto const given = tensor.shape();
    return tensor.dtype() == dtype &&
           std::equal(shape.begin(), shape.end(), given.begin(), given.end(),
                      [](auto declared, auto length) {
                        return length >= 0 && (declared == length || declared == varies);
                      });
  }
};

using Parts = std::vector<Part>;

template <class T>
Part part(std::vector<std::int64_t> shape = {}, std::string name = {}) {
  return {dtype_of<T>(), std::move(shape), std::move(name)};
}

/// Returns text such as "a float32 scalar" or "float32 of shape (2, 3)".
inline std::string describe_type(DType dtype, Shape shape) {
  if (!shape.empty()) return to_string(dtype) + " of shape " + to_string(shape);
  return (dtype.code == BD_INT ? "an " : "a ") + to_string(dtype) + " scalar";
}

/// A view of one element's parts. It is valid until the cursor moves on or the function returns.
class Element {
 public:
  Element() = default;
  Element(bd_value const* values, std::size_t size) : values_(values), size_(size) {}

  std::size_t size() const { return size_; }
  bd_value const* begin() const { return values_; }
  bd_value const* end() const { return values_ + size_; }
  AnyTensor operator[](std::size_t index) const { return get<AnyTensor>(index); }

  /// Returns a part as T: a scalar of exactly the part's type, a Tensor<T const>, an AnyTensor or a
  /// Stream.
  template <class T>
  T get(std::size_t index) const {
    bd_value const value = index < size_ ? values_[index] : bd_value{};
    if constexpr (detail::reads_itself<T>) {
      if (value.kind == T::kind) return T(value);
      refuse(index, detail::kind_name(T::kind), value);
    } else if constexpr (std::is_same_v<T, AnyTensor>) {
      if (value.kind == BD_TENSOR) return *value.as.tensor;
      refuse(index, "a tensor", value);
    } else if constexpr (std::is_base_of_v<AnyTensor, T>) {
      constexpr DType dtype = dtype_of<std::remove_reference_t<decltype(*T().data())>>();
      if (value.kind == BD_TENSOR && value.as.tensor->dtype == dtype) return T(*value.as.tensor);
      refuse(index, "a tensor of " + to_string(dtype), value);
    } else {
      if (value.kind == BD_TENSOR && value.as.tensor->dtype == dtype_of<T>() &&
          value.as.tensor->ndim == 0) {
        T scalar;
        std::memcpy(&scalar, value.as.tensor->data, sizeof scalar);
        return scalar;
      }
      refuse(index, describe_type(dtype_of<T>(), {}), value);
    }
    return T{};
  }

  /// Raises an error unless this element's parts have the types in `parts`.
  bool check(Parts const& parts) const {
    if (size_ != parts.size()) {
      detail::raise(BD_ERROR, "the stream declares " + detail::counted(parts.size(), "part") +
                                  ", and an element has " + std::to_string(size_));
      return false;
    }
    for (std::size_t i = 0; i < size_; ++i) {
      if (values_[i].kind == BD_TENSOR && parts[i].admits(*values_[i].as.tensor)) continue;
      refuse(i, describe_type(parts[i].dtype, parts[i].shape) + ", as the stream declares",
             values_[i]);
      return false;
    }
    return true;
  }

 private:
  [[gnu::cold]] static void refuse(std::size_t index, std::string const& expected,
                                   bd_value const& value) {
    std::string given = detail::kind_name(value.kind);
    if (value.kind == BD_TENSOR) {
      given = describe_type(value.as.tensor->dtype, AnyTensor(*value.as.tensor).shape());
    }
    detail::raise(BD_ERROR,
                  "part " + std::to_string(index) + ": expected " + expected + ", got " + given);
  }

  bd_value const* values_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace benchdock
#pragma GCC visibility pop
