// The vectorised work that makes the cases' inputs.
#include "accumulate_n/produce.hpp"

#include <algorithm>

#include "common/compute/philox_fill.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "accumulate_n/produce.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace accumulate_n::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

struct ToUniform {
  template <class D>
  static HWY_INLINE hn::Vec<D> at(D tag, std::uint32_t const* bits) {
    auto const high = hn::ShiftRight<8>(hn::LoadU(hn::RebindToUnsigned<D>(), bits));
    return hn::ConvertTo(tag, hn::BitCast(hn::RebindToSigned<D>(), high)) * hn::Set(tag, 0x1p-24F);
  }
};

// Lambert's continued fraction for tanh, cut after 11 terms. It takes a third of the operations of
// Highway's Tanh. From 8 on, tanh is within 3e-7 of 1.
struct NextLink {
  template <class D>
  static HWY_INLINE hn::Vec<D> at(D tag, float const* in) {
    auto const x =
        hn::Clamp(hn::LoadU(tag, in) + hn::Set(tag, 1), hn::Set(tag, -8), hn::Set(tag, 8));
    constexpr float above[] = {1, 2145, 675675, 64324260, 1964187225.0F, 13749310575.0F};
    constexpr float below[] = {66, 45045, 7567560, 413513100.0F, 6547290750.0F, 13749310575.0F};
    auto numerator = hn::Set(tag, above[0]);
    auto denominator = hn::Set(tag, below[0]);
    for (std::size_t i = 1; i < std::size(above); ++i) {
      numerator = hn::MulAdd(numerator, x * x, hn::Set(tag, above[i]));
      denominator = hn::MulAdd(denominator, x * x, hn::Set(tag, below[i]));
    }
    return x * numerator / denominator;
  }
};

template <class Function, class In>
HWY_INLINE void transform(In const* in, std::span<float> out) {
  hn::ScalableTag<float> const whole;
  hn::CappedTag<float, 1> const one;
  std::size_t i = 0;
  for (; i + hn::Lanes(whole) <= out.size(); i += hn::Lanes(whole)) {
    hn::StoreU(Function::at(whole, in + i), whole, &out[i]);
  }
  for (; i < out.size(); ++i) hn::StoreU(Function::at(one, in + i), one, &out[i]);
}

void uniform(std::uint64_t seed, std::uint64_t stream, std::span<float> out) {
  alignas(64) std::uint32_t bits[2048];
  for (std::size_t done = 0; done < out.size(); done += std::size(bits)) {
    auto const part = out.subspan(done, std::min(std::size(bits), out.size() - done));
    compute::philox_fill(seed, done / 4, stream, (part.size() + 3) / 4, bits);
    transform<ToUniform>(bits, part);
  }
}

void next_link(float const* in, std::span<float> out) { transform<NextLink>(in, out); }

}  // namespace
}  // namespace accumulate_n::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace accumulate_n {

HWY_EXPORT(uniform);
HWY_EXPORT(next_link);

void fill_uniform(std::uint64_t seed, std::uint64_t stream, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(uniform)(seed, stream, out);
}

void fill_next_link(float const* in, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(next_link)(in, out);
}

}  // namespace accumulate_n
#endif
