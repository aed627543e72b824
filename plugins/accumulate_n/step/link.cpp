// Computes tanh(1 + x) on Highway's vectors.
#include "accumulate_n/step/link.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "accumulate_n/step/link.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace accumulate_n::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// tanh(x) = x P(x^2) / Q(x^2): a minimax fit on [0, 8] by Lawson's iteration, off by at most 1.3e-7
// before rounding. From 8 on, tanh is within 3e-7 of 1. P's leading coefficient is 1.
constexpr float above[] = {259.839797F, 11417.7754F, 88416.4027F};
constexpr float below[] = {0.0214304333F, 20.9570864F, 2101.10956F, 40889.721F, 88416.4591F};

/// Computes `Vectors` vectors at once. The operations on one vector form a chain about 40 cycles
/// long, so interleaving several keeps the CPU busy.
template <std::size_t Vectors, class D>
HWY_INLINE std::size_t links(D tag, float const* in, std::span<float> out, std::size_t i) {
  constexpr std::size_t lanes = hn::MaxLanes(D());
  for (; i + Vectors * lanes <= out.size(); i += Vectors * lanes) {
    hn::Vec<D> x[Vectors];
    hn::Vec<D> p[Vectors];
    hn::Vec<D> q[Vectors];
    hn::Vec<D> square[Vectors];
    for (std::size_t v = 0; v < Vectors; ++v) {
      x[v] = hn::Clamp(hn::LoadU(tag, in + i + v * lanes) + hn::Set(tag, 1), hn::Set(tag, -8),
                       hn::Set(tag, 8));
      square[v] = x[v] * x[v];
      p[v] = square[v] + hn::Set(tag, above[0]);
      q[v] = hn::Set(tag, below[0]);
    }
    for (std::size_t k = 1; k < std::size(below); ++k) {
      for (std::size_t v = 0; v < Vectors; ++v) {
        q[v] = hn::MulAdd(q[v], square[v], hn::Set(tag, below[k]));
        if (k < std::size(above)) p[v] = hn::MulAdd(p[v], square[v], hn::Set(tag, above[k]));
      }
    }
    for (std::size_t v = 0; v < Vectors; ++v)
      hn::StoreU(x[v] * p[v] / q[v], tag, &out[i + v * lanes]);
  }
  return i;
}

void next_link(float const* in, std::span<float> out) {
  auto const done = links<4>(hn::ScalableTag<float>(), in, out, 0);
  links<1>(hn::CappedTag<float, 1>(), in, out, done);
}

}  // namespace
}  // namespace accumulate_n::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace accumulate_n {

HWY_EXPORT(next_link);

void fill_next_link(float const* in, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(next_link)(in, out);
}

}  // namespace accumulate_n
#endif
