// The formulas on Highway's vectors. simd.cpp includes it in the namespace of each target.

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

template <class V>
HWY_INLINE V exp(V x) {
  return hn::Exp(hn::DFromV<V>(), x);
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
