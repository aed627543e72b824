// Instantiates the formulas for plain floats and doubles. CUDA threads run this code, and tests run
// it on the CPU.
#pragma once

#include <cmath>
#include <cstring>
#include <type_traits>

#include "truncated_normal/request.hpp"

namespace truncated_normal::scalar {

template <class V>
using Lane = V;
template <class V>
using Bits = std::conditional_t<sizeof(V) == 4, std::uint32_t, std::uint64_t>;

// clang-format off
// The functions in CamelCase are scalar versions of Highway's functions of the same names.
template <class V> BENCHDOCK_INLINE V MulAdd(V a, V b, V c) { return std::fma(a, b, c); }
template <class V> BENCHDOCK_INLINE V Min(V a, V b) { return std::fmin(a, b); }
template <class V> BENCHDOCK_INLINE V Max(V a, V b) { return std::fmax(a, b); }
template <class V> BENCHDOCK_INLINE V Abs(V a) { return std::fabs(a); }
template <class V> BENCHDOCK_INLINE V Neg(V a) { return -a; }
template <class V> BENCHDOCK_INLINE V Sqrt(V a) { return std::sqrt(a); }
template <class V> BENCHDOCK_INLINE V IfThenElse(bool mask, V a, V b) { return mask ? a : b; }
BENCHDOCK_INLINE bool Or(bool a, bool b) { return a || b; }
BENCHDOCK_INLINE bool Not(bool a) { return !a; }
template <class B> BENCHDOCK_INLINE B Not(B bits) { return ~bits; }
template <int Count, class B> BENCHDOCK_INLINE B ShiftLeft(B bits) { return bits << Count; }
template <int Count, class B> BENCHDOCK_INLINE B ShiftRight(B bits) { return bits >> Count; }

using std::expm1;
template <class T, class V> BENCHDOCK_INLINE V exp(V x) { return std::exp(x); }
template <class V> BENCHDOCK_INLINE V splat(double value) { return static_cast<V>(value); }
template <class V> BENCHDOCK_INLINE bool any(bool mask) { return mask; }
BENCHDOCK_INLINE double round_to_float(double value) { return static_cast<float>(value); }
// clang-format on

template <int Count, class B>
BENCHDOCK_INLINE B shift_signed(B bits) {
  return static_cast<B>(static_cast<std::make_signed_t<B>>(bits) >> Count);
}

template <class V>
BENCHDOCK_INLINE V to_real(Bits<V> bits) {
  return static_cast<V>(static_cast<std::make_signed_t<Bits<V>>>(bits));
}

template <class To, class From>
BENCHDOCK_INLINE To from_bits(From bits) {
  To value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class V>
BENCHDOCK_INLINE Bits<V> to_bits(V value) {
  return from_bits<Bits<V>>(value);
}

#ifdef __CUDA_ARCH__
// The GPU's approximate instructions are accurate enough for the formulas. They flush subnormals to
// zero, but their arguments here are never subnormal.
__device__ inline float quotient(float a, float b) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(b));
  return a * b;
}

__device__ inline float minus_log(float x) {
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x * -0.6931471805599453F;
}

__device__ inline float Sqrt(float x) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
#endif

#include "truncated_normal/formulas-inl.hpp"

template <class T>
BENCHDOCK_INLINE Row<T> row_for(Distribution const& distribution) {
  Row<double> const wide = set_up<T>(distribution);
  Row<T> row{};
  for_fields([](T& to, double from) { to = static_cast<T>(from); }, row, wide);
  return row;
}

}  // namespace truncated_normal::scalar
