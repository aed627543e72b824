// The element types of tensors.
#pragma once

#include <benchdock/abi.h>

#include <benchdock/half.hpp>
#include <cstddef>
#include <string>
#include <type_traits>

#pragma GCC visibility push(hidden)

constexpr bool operator==(bd_dtype a, bd_dtype b) {
  return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}
constexpr bool operator!=(bd_dtype a, bd_dtype b) { return !(a == b); }

namespace benchdock {

using DType = bd_dtype;

template <class Element>
constexpr DType dtype_of() {
  using T = std::remove_cv_t<Element>;
  constexpr bool is_float16 = std::is_same_v<T, Float16>;
  constexpr bool is_bfloat16 = std::is_same_v<T, BFloat16>;
  static_assert((std::is_arithmetic_v<T> && sizeof(T) <= 8) || is_float16 || is_bfloat16,
                "benchdock: a tensor holds bool, integers, float, double, Float16 or BFloat16");
  constexpr auto code = std::is_same_v<T, bool>                     ? BD_BOOL
                        : is_bfloat16                               ? BD_BFLOAT
                        : std::is_floating_point_v<T> || is_float16 ? BD_FLOAT
                        : std::is_signed_v<T>                       ? BD_INT
                                                                    : BD_UINT;
  return {code, 8 * sizeof(T), 1};
}

constexpr std::size_t size_of(DType dtype) { return dtype.bits / 8U; }
constexpr bool is_real(DType dtype) { return dtype.code == BD_FLOAT || dtype.code == BD_BFLOAT; }

/// Returns NumPy's name for the type, such as "float32".
inline std::string to_string(DType dtype) {
  if (dtype.code == BD_BOOL) return "bool";
  char const* const family = dtype.code == BD_INT      ? "int"
                             : dtype.code == BD_UINT   ? "uint"
                             : dtype.code == BD_FLOAT  ? "float"
                             : dtype.code == BD_BFLOAT ? "bfloat"
                                                       : "opaque";
  return family + std::to_string(dtype.bits);
}

/// Calls `visitor(T{})` for the T among `Types` that matches `dtype`. Returns false if none
/// matches.
template <class... Types, class Visitor>
bool visit_among(DType dtype, Visitor&& visitor) {
  return ((dtype == dtype_of<Types>() && (visitor(Types{}), true)) || ...);
}

/// Calls `visitor(T{})` for the element type that matches `dtype`. Returns false if none matches.
template <class Visitor>
bool visit_dtype(DType dtype, Visitor&& visitor) {
  return visit_among<float, double, std::int64_t, std::int32_t, Float16, BFloat16, std::int16_t,
                     std::int8_t, std::uint64_t, std::uint32_t, std::uint16_t, std::uint8_t, bool>(
      dtype, visitor);
}

/// Converts a Float16 or BFloat16 to float for arithmetic, and returns other types unchanged.
template <class T>
auto widen(T element) {
  if constexpr (std::is_arithmetic_v<T>) {
    return element;
  } else {
    return static_cast<float>(element);
  }
}

}  // namespace benchdock
#pragma GCC visibility pop
