// The types of tensors and of elements.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace pipeline {

/// The functions below, `to_string` and the bridge depend on this order. Checkpoints do not.
enum class DType : std::uint8_t {
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64
};

constexpr std::size_t size_of(DType dtype) {
  constexpr std::uint8_t sizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8};
  return sizes[static_cast<int>(dtype)];
}

constexpr bool is_integer(DType dtype) { return dtype >= DType::int8 && dtype <= DType::uint64; }

template <class T>
inline constexpr DType dtype_of = [] {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  if (std::is_same_v<T, bool>) return DType::boolean;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? DType::float32 : DType::float64;
  auto const narrowest = static_cast<int>(std::is_signed_v<T> ? DType::int8 : DType::uint8);
  return static_cast<DType>(narrowest + __builtin_ctz(sizeof(T)));
}();

/// Calls `visitor(T{})` for the T among `Types` that matches `dtype`. Returns false if none
/// matches.
template <class... Types, class Visitor>
bool visit_among(DType dtype, Visitor visitor) {
  return ((dtype == dtype_of<Types> && (visitor(Types{}), true)) || ...);
}

template <class Visitor>
bool visit_integer(DType dtype, Visitor visitor) {
  return visit_among<std::int64_t, std::int32_t, std::int16_t, std::int8_t, std::uint64_t,
                     std::uint32_t, std::uint16_t, std::uint8_t>(dtype, visitor);
}

using Shape = std::span<std::int64_t const>;
using Axes = std::vector<std::int64_t>;

/// Stands for the length of an axis that differs from one tensor to the next.
inline constexpr std::int64_t varies = -1;

struct Type {
  DType dtype = DType::int64;
  Axes shape = {};

  bool is_scalar() const { return shape.empty(); }
  bool operator==(Type const&) const = default;
};

/// The types of an element's parts, or of a function's parameters or results.
using Spec = std::vector<Type>;

template <class T>
Type type_of(Axes shape = {}) {
  return {dtype_of<T>, std::move(shape)};
}

/// Whether every tensor of this dtype and shape has the type `type`. Both shapes may have axes that
/// vary.
bool fits(DType dtype, Shape shape, Type const& type);
bool fits(Spec const& given, Spec const& declared);

/// Widens `spec` so that `other` fits it too. Returns false if they differ anywhere but in axes
/// that vary.
bool unify(Spec& spec, Spec const& other);

/// Whether no axis varies.
bool is_fixed(Spec const& spec);

/// Returns a tensor's size in bytes. Throws if a length is negative, or the size overflows 63 bits.
std::int64_t count_bytes(DType dtype, Shape shape);

/// Returns the length of the first axis. Throws an error that starts with `what`, unless all the
/// types have a first axis and agree on its length.
std::int64_t count_rows(Spec const& spec, std::string const& what);

/// Returns the types without their first axis.
Spec row_spec(Spec spec);
/// Returns the types with a new first axis of length `rows`.
Spec stacked(Spec spec, std::int64_t rows);

/// Returns the shape with a new first axis.
Axes prepend(std::int64_t length, Shape shape);

/// These return text such as "float32", "(2, ?)", "float32(2, ?)" and "[int64, float32(2)]".
std::string to_string(DType dtype);
std::string to_string(Shape shape);
std::string to_string(Type const& type);
std::string to_string(Spec const& spec);

}  // namespace pipeline
