// The two 16-bit floating-point element types, for storage: do arithmetic in float.
#pragma once

#include <cstdint>
#include <cstring>

#pragma GCC visibility push(hidden)
namespace benchdock {
namespace detail {

template <class To, class From>
To bit_cast(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace detail

/// IEEE 754 binary16. Conversion from float rounds to the nearest, ties to even.
struct Float16 {
  std::uint16_t bits;

  Float16() = default;
  explicit Float16(float value) {
    auto const wide = detail::bit_cast<std::uint32_t>(value);
    std::uint32_t const magnitude = wide & 0x7FFFFFFFU;
    std::uint32_t narrow = 0;
    if (magnitude > 0x7F800000U) {
      narrow = 0x7E00U;
    } else if (magnitude >= 0x477FF000U) {  // 65520, which rounds to infinity
      narrow = 0x7C00U;
    } else if (magnitude < 0x38800000U) {
      // A subnormal result. Floats near 0.5 are spaced like float16's subnormals, so adding 0.5
      // does the rounding.
      narrow = detail::bit_cast<std::uint32_t>(detail::bit_cast<float>(magnitude) + 0.5F) & 0x7FFU;
    } else {
      narrow = (magnitude - 0x38000000U + 0xFFFU + ((magnitude >> 13U) & 1U)) >> 13U;
    }
    bits = static_cast<std::uint16_t>(((wide >> 16U) & 0x8000U) | narrow);
  }

  explicit operator float() const {
    std::uint32_t const magnitude = bits & 0x7FFFU;
    std::uint32_t const bias = magnitude >= 0x7C00U ? 0x70000000U : 0x38000000U;
    float const value = magnitude < 0x400U ? static_cast<float>(magnitude) / 16777216.0F
                                           : detail::bit_cast<float>((magnitude << 13U) + bias);
    return (bits & 0x8000U) != 0 ? -value : value;
  }
};

/// The upper half of a float. Conversion from float rounds to the nearest, ties to even.
struct BFloat16 {
  std::uint16_t bits;

  BFloat16() = default;
  explicit BFloat16(float value) {
    auto const wide = detail::bit_cast<std::uint32_t>(value);
    bool const is_nan = (wide & 0x7FFFFFFFU) > 0x7F800000U;
    bits = static_cast<std::uint16_t>(
        (is_nan ? wide | 0x400000U : wide + 0x7FFFU + ((wide >> 16U) & 1U)) >> 16U);
  }

  explicit operator float() const { return detail::bit_cast<float>(std::uint32_t{bits} << 16U); }
};

}  // namespace benchdock
#pragma GCC visibility pop
