// Implements the streaming loops. This file is compiled once for each of Highway's targets.
#include "control_flow/kernels/streaming.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "control_flow/kernels/streaming.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace control_flow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// How far ahead to prefetch. The CPU's own prefetcher is not enough, as it restarts at each page.
constexpr std::size_t bytes_ahead = 2048;

template <class T>
void stream(Streamed operation, T const* x, T const* y, std::size_t y_step, T* out,
            std::size_t count) {
  hn::ScalableTag<T> const tag;
  std::size_t const lanes = hn::Lanes(tag);
  bool const adds = operation == Streamed::add;
  std::size_t i = 0;
  auto const one = [&](std::size_t at) {
    out[at] = adds ? x[at] + y[at * y_step] : x[at] * y[at * y_step];
  };
  for (; i < count && reinterpret_cast<std::uintptr_t>(out + i) % (lanes * sizeof(T)) != 0; ++i)
    one(i);
  for (; i + lanes <= count; i += lanes) {
    hwy::Prefetch(
        reinterpret_cast<char const*>(reinterpret_cast<std::uintptr_t>(x + i) + bytes_ahead));
    auto const a = hn::LoadU(tag, x + i);
    auto const b = y_step == 0 ? hn::Set(tag, *y) : hn::LoadU(tag, y + i);
    hn::Stream(adds ? hn::Add(a, b) : hn::Mul(a, b), tag, out + i);
  }
  for (; i < count; ++i) one(i);
}

void stream_any(Streamed operation, bool is_float, void const* x, void const* y, std::size_t y_step,
                void* out, std::size_t count) {
  if (is_float) {
    stream(operation, static_cast<float const*>(x), static_cast<float const*>(y), y_step,
           static_cast<float*>(out), count);
  } else {
    stream(operation, static_cast<double const*>(x), static_cast<double const*>(y), y_step,
           static_cast<double*>(out), count);
  }
}

}  // namespace
}  // namespace control_flow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace control_flow {

HWY_EXPORT(stream_any);

template <class T>
void stream_binary(Streamed operation, T const* x, T const* y, std::size_t y_step, T* out,
                   std::size_t count) {
  HWY_DYNAMIC_DISPATCH(stream_any)(operation, sizeof(T) == sizeof(float), x, y, y_step, out, count);
}

template void stream_binary(Streamed, float const*, float const*, std::size_t, float*, std::size_t);
template void stream_binary(Streamed, double const*, double const*, std::size_t, double*,
                            std::size_t);

void finish_streaming() { hwy::FlushStream(); }

}  // namespace control_flow
#endif
