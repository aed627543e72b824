// Tools for checking outputs: tolerances, poisoned memory, and messages that name the first wrong
// element.
#pragma once

#include <benchdock/tensor.hpp>
#include <cmath>
#include <cstdio>
#include <cstring>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// A real may differ from the expected one by absolute + relative * |expected|.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// Whether `found` is within the tolerance. NaN is close only to NaN, and an infinity only to
/// itself.
inline bool is_close(double expected, double found, Tolerance tolerance) {
  if (std::isnan(expected)) return std::isnan(found);
  if (std::isinf(expected)) return found == expected;
  return std::abs(found - expected) <= tolerance.absolute + tolerance.relative * std::abs(expected);
}

/// The byte that `poison` writes. It makes reals NaN and signed integers -1.
inline constexpr unsigned char poison_byte = 0xFF;

/// Fills an output with poison_byte before a run, so that an element that is never written stands
/// out.
inline void poison(AnyTensor const& tensor) {
  if (tensor.bytes() != 0) std::memset(tensor.data(), poison_byte, tensor.bytes());
}

/// Formats an element with enough digits to tell it from the adjacent values of its type.
template <class T>
std::string element_text(T element) {
  if constexpr (std::is_integral_v<T>) {
    return std::to_string(element);
  } else {
    if (std::isnan(widen(element))) return "nan";
    char text[32];
    std::snprintf(text, sizeof text, "%.*g", sizeof(T) == 8 ? 17 : 9, double{widen(element)});
    return text;
  }
}

/// Returns a message such as "sum[2, 5]: expected 1.5, found 2" for the element at the flat
/// `index`.
template <class T>
std::string describe_mismatch(std::string const& name, Shape shape, std::size_t index, T expected,
                              T found) {
  std::string place;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    auto const length = static_cast<std::size_t>(shape[axis]);
    place.insert(0, (axis == 0 ? "" : ", ") + std::to_string(index % length));
    index /= length;
  }
  auto const* const bytes = reinterpret_cast<unsigned char const*>(&found);
  bool const is_poison =
      std::all_of(bytes, bytes + sizeof found, [](auto byte) { return byte == poison_byte; });
  return name + (shape.empty() ? "" : "[" + place + "]") + ": expected " + element_text(expected) +
         ", found " + element_text(found) + (is_poison ? " (was it ever written?)" : "");
}

/// Describes the first difference between two tensors, or returns "" if they match. The tolerance
/// applies only to reals; integers must be equal.
inline std::string find_mismatch(std::string const& name, AnyTensor const& expected,
                                 AnyTensor const& found, Tolerance tolerance = {}) {
  if (expected.dtype() != found.dtype() || expected.shape() != found.shape()) {
    return name + ": expected " + to_string(expected.dtype()) + " of shape " +
           to_string(expected.shape()) + ", found " + to_string(found.dtype()) + " of shape " +
           to_string(found.shape());
  }
  std::string message = name + ": cannot compare elements of " + to_string(found.dtype());
  visit_dtype(expected.dtype(), [&](auto type) {
    // The poison byte is not a valid bool, so booleans are read as bytes.
    using T =
        std::conditional_t<std::is_same_v<decltype(type), bool>, std::uint8_t, decltype(type)>;
    auto const same = [&](T a, T b) {
      if constexpr (std::is_integral_v<T>) return a == b;
      return is_close(static_cast<double>(widen(a)), static_cast<double>(widen(b)), tolerance);
    };
    Tensor<T const> const want(expected.raw());
    auto const [a, b] =
        std::mismatch(want.begin(), want.end(), static_cast<T const*>(found.data()), same);
    auto const index = static_cast<std::size_t>(a - want.begin());
    message = a == want.end() ? "" : describe_mismatch(name, want.shape(), index, *a, *b);
  });
  return message;
}

}  // namespace benchdock
#pragma GCC visibility pop
