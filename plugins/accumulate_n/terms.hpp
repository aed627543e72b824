// Describes the arrays to be added, for both the CPU and the GPU code.
#pragma once

#include <cstddef>
#include <cstdint>

namespace accumulate_n {

enum class Type { float16, bfloat16, float32, float64, int32, int64 };

/// Returns the size in bytes of one element of a partial sum.
constexpr std::size_t partial_size_of(Type type) {
  return type == Type::float64 || type == Type::int64 ? 8 : 4;
}

/// The terms of a sum: `count` arrays of `size` elements. An array may appear many times, but none
/// may overlap the sum.
struct Terms {
  Type type;
  std::size_t size;
  void const* const* arrays;
  std::size_t count;
};

/// Calls `visitor(Element{}, Partial{})` with the element type and the accumulation type. Integer
/// types are passed as unsigned, so that sums wrap.
template <class Float16, class BFloat16, class Visitor>
void visit_type(Type type, Visitor visitor) {
  switch (type) {
    case Type::float16:
      return visitor(Float16{}, float{});
    case Type::bfloat16:
      return visitor(BFloat16{}, float{});
    case Type::float32:
      return visitor(float{}, float{});
    case Type::float64:
      return visitor(double{}, double{});
    case Type::int32:
      return visitor(std::uint32_t{}, std::uint32_t{});
    case Type::int64:
      return visitor(std::uint64_t{}, std::uint64_t{});
  }
}

}  // namespace accumulate_n
