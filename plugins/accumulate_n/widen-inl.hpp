// Loads elements as vectors of their accumulation type, and stores them back, rounded to nearest.
// simd.cpp includes this file in the namespace of each of Highway's targets.

template <class D>
HWY_INLINE hn::Vec<D> load(D tag, hn::TFromD<D> const* from) {
  return hn::LoadU(tag, from);
}

template <class D>
HWY_INLINE void store(D tag, hn::Vec<D> values, hn::TFromD<D>* to) {
  hn::StoreU(values, tag, to);
}

// bfloat16 is converted here, because Highway 1.0's own conversion truncates.
template <class D>
HWY_INLINE hn::Vec<D> load(D tag, Eigen::bfloat16 const* from) {
  auto const bits = hn::LoadU(hn::Rebind<std::uint16_t, D>(), &from->value);
  return hn::BitCast(tag, hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<D>(), bits)));
}

template <class D>
HWY_INLINE void store(D /*tag*/, hn::Vec<D> values, Eigen::bfloat16* to) {
  hn::RebindToUnsigned<D> const words;
  hn::Rebind<std::uint16_t, D> const halves;
  auto const bits = hn::BitCast(words, values);
  auto const to_even = hn::Set(words, 0x7FFF) + (hn::ShiftRight<16>(bits) & hn::Set(words, 1));
  auto const rounded = hn::IfThenElse(hn::RebindMask(words, hn::IsNaN(values)),
                                      bits | hn::Set(words, 0x400000), bits + to_even);
  auto const high = hn::BitCast(hn::RebindToSigned<D>(), hn::ShiftRight<16>(rounded));
  hn::StoreU(hn::DemoteTo(halves, high), halves, &to->value);
}

// Highway's float16 conversion is used only where the CPU has instructions for it. Elsewhere
// Highway 1.0 truncates and mishandles infinity, so Eigen converts instead.
#if (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) || (HWY_ARCH_ARM_A64 && HWY_TARGET == HWY_NEON)

template <class D>
HWY_INLINE hn::Vec<D> load(D tag, Eigen::half const* from) {
  hn::Rebind<hwy::float16_t, D> const halves;
  return hn::PromoteTo(tag, hn::LoadU(halves, reinterpret_cast<hwy::float16_t const*>(from)));
}

template <class D>
HWY_INLINE void store(D /*tag*/, hn::Vec<D> values, Eigen::half* to) {
  hn::Rebind<hwy::float16_t, D> const halves;
  hn::StoreU(hn::DemoteTo(halves, values), halves, reinterpret_cast<hwy::float16_t*>(to));
}

#else

template <class D>
HWY_NOINLINE hn::Vec<D> load(D tag, Eigen::half const* from) {
  float lanes[hn::MaxLanes(D())];
  std::copy_n(from, hn::Lanes(tag), lanes);
  return hn::LoadU(tag, lanes);
}

template <class D>
HWY_NOINLINE void store(D tag, hn::Vec<D> values, Eigen::half* to) {
  float lanes[hn::MaxLanes(D())];
  hn::StoreU(values, tag, lanes);
  for (std::size_t i = 0; i < hn::Lanes(tag); ++i) to[i] = Eigen::half(lanes[i]);
}

#endif
