// Instantiates the formulas for Highway's vectors. simd.cpp includes this file in the namespace of
// each target.

namespace hn = hwy::HWY_NAMESPACE;
using hn::ShiftLeft;
using hn::ShiftRight;

template <class V>
using Lane = hn::TFromV<V>;
template <class V>
using Bits = hn::Vec<hn::RebindToUnsigned<hn::DFromV<V>>>;
template <class V>
using Signed = hn::RebindToSigned<hn::DFromV<V>>;

template <class V>
HWY_INLINE V splat(double value) {
  return hn::Set(hn::DFromV<V>(), static_cast<Lane<V>>(value));
}

template <class V, class Mask>
HWY_INLINE bool any(Mask mask) {
  return !hn::AllFalse(hn::DFromV<V>(), mask);
}

/// Computes exp(x) for x from -700 to 0, or from -80 on floats, to the precision that samples of
/// type T need.
template <class T, class V>
HWY_INLINE V exp(V x) {
  hn::DFromV<V> const tag;
  if constexpr (sizeof(T) == 8) {
    return hn::Exp(tag, x);
  } else {
    // Splits x as k log(2) + r, and uses Taylor's series for exp(r), whose relative error is at
    // most 8e-9. Adding `shift` leaves k in the lowest bits.
    constexpr int digits = sizeof(Lane<V>) == 4 ? 23 : 52;
    V const shift = splat<V>(1.5 * (1ULL << digits));
    V const shifted = MulAdd(x, splat<V>(1.4426950408889634), shift);
    V const r = MulAdd(shifted - shift, splat<V>(-0.6931471805599453), x);
    auto const pair = [&](double c0, double c1) { return MulAdd(r, splat<V>(c1), splat<V>(c0)); };
    V const square = r * r;
    V const series = MulAdd(square * square,
                            MulAdd(square, pair(1.0 / 720, 1.0 / 5040), pair(1.0 / 24, 1.0 / 120)),
                            MulAdd(square, pair(0.5, 1.0 / 6), pair(1, 1)));
    hn::RebindToUnsigned<decltype(tag)> const bits;
    return hn::BitCast(tag,
                       hn::BitCast(bits, series) + ShiftLeft<digits>(hn::BitCast(bits, shifted)));
  }
}

template <class V>
HWY_INLINE V expm1(V x) {
  return hn::Expm1(hn::DFromV<V>(), x);
}

template <class V>
HWY_INLINE V round_to_float(V x) {
  return hn::PromoteTo(hn::DFromV<V>(), hn::DemoteTo(hn::Rebind<float, hn::DFromV<V>>(), x));
}

template <int Count, class B>
HWY_INLINE B shift_signed(B bits) {
  return hn::BitCast(hn::DFromV<B>(), ShiftRight<Count>(hn::BitCast(Signed<B>(), bits)));
}

template <class V>
HWY_INLINE V to_real(Bits<V> bits) {
  return hn::ConvertTo(hn::DFromV<V>(), hn::BitCast(Signed<V>(), bits));
}

template <class V>
HWY_INLINE V from_bits(Bits<V> bits) {
  return hn::BitCast(hn::DFromV<V>(), bits);
}

template <class V>
HWY_INLINE Bits<V> to_bits(V x) {
  return hn::BitCast(hn::RebindToUnsigned<hn::DFromV<V>>(), x);
}

template <class V>
HWY_INLINE void store_narrowed(V doubles, double* to) {
  hn::StoreU(doubles, hn::DFromV<V>(), to);
}

template <class V>
HWY_INLINE void store_narrowed(V doubles, float* to) {
  hn::Rebind<float, hn::DFromV<V>> const floats;
  hn::StoreU(hn::DemoteTo(floats, doubles), floats, to);
}

#include "truncated_normal/formulas-inl.hpp"

/// The central form for vectors of 16 floats, where one instruction picks among 16 coefficients. A
/// polynomial for each binade of the mass then replaces the logarithm and the division.
struct PiecewiseCentral : Central {
  template <class V>
  static HWY_INLINE V depth(Row<V> const& /*row*/, Draw<V> /*draw*/, V mass) {
    return mass;
  }

  template <class V>
  static HWY_INLINE V standard(Row<V> const& row, Draw<V> draw, V mass) {
    hn::DFromV<V> const tag;
    auto const word = [](std::uint32_t bits) { return hn::Set(hn::DFromV<Bits<V>>(), bits); };
    auto const piece = hn::IndicesFromVec(tag, ShiftRight<23>(to_bits(mass)) & word(15));
    V const f = from_bits<V>(hn::OrAnd(to_bits(splat<V>(1)), to_bits(mass), word(0x7FFFFF))) -
                splat<V>(1.5);
    auto const coefficient = [&](int i) {
      return hn::TableLookupLanes(hn::LoadU(tag, probit_pieces[i]), piece);
    };
    auto const pair = [&](int i) { return MulAdd(coefficient(i + 1), f, coefficient(i)); };
    V const square = f * f;
    V ratio =
        MulAdd(square, MulAdd(square, MulAdd(square, coefficient(6), pair(4)), pair(2)), pair(0));
    if (auto const is_far = mass < splat<V>(0x1p-15); HWY_UNLIKELY(any<V>(is_far)))
      ratio = IfThenElse(is_far, probit_over_y<float>(minus_log(mass)), ratio);
    return MulAdd(draw.before, row.step, row.y0) * ratio;
  }
};
