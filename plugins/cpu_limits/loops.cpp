// Each loop has enough independent chains to hide the latency of its instructions.
#include "cpu_limits/loops.hpp"

#include <functional>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu_limits/loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cpu_limits::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
double multiply_add(std::int64_t steps, T one) {
  constexpr int chains = HWY_ARCH_ARM ? 24 : 12;
  hn::ScalableTag<T> const tag;
  auto const ones = hn::Set(tag, one);
  // Each chain starts at another value, or the compiler would keep only one of them.
  hn::Vec<decltype(tag)> sums[chains];
  for (int i = 0; i < chains; ++i) sums[i] = hn::Set(tag, static_cast<T>(i));
  for (std::int64_t step = 0; step < steps; ++step) {
    for (auto& sum : sums) sum = hn::MulAdd(sum, ones, ones);
  }
  double total = 0;
  for (int i = 0; i < chains; ++i)
    total += hn::GetLane(hn::SumOfLanes(tag, sums[i] - hn::Set(tag, static_cast<T>(i))));
  return total;
}

double in_float32(std::int64_t steps, float one) { return multiply_add(steps, one); }
double in_float64(std::int64_t steps, double one) { return multiply_add(steps, one); }

/// Reads that many equal parts of the words side by side.
template <std::size_t Streams>
std::uint64_t fold_words(std::uint64_t const* words, std::size_t count) {
  constexpr std::size_t chains = 8;
  constexpr std::size_t vectors = Streams == 1 ? chains : 4;  // from each stream in a step
  hn::ScalableTag<std::uint64_t> const tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  hn::Vec<decltype(tag)> folds[chains];
  for (auto& fold : folds) fold = hn::Zero(tag);
  auto steps = count / (Streams * vectors * lanes);
  // With an odd number, the streams do not all meet in the same sets of a cache.
  if (Streams > 1 && steps > 0) steps = (steps - 1) | 1U;
  std::size_t const part = steps * vectors * lanes;
  for (std::size_t at = 0; at < part; at += vectors * lanes) {
#pragma GCC unroll 32
    for (std::size_t i = 0; i < Streams * vectors; ++i) {
      auto const* const from = words + i / vectors * part + at + i % vectors * lanes;
      folds[i % chains] = hn::Xor(folds[i % chains], hn::LoadU(tag, from));
    }
  }
  for (std::size_t i = 1; i < chains; ++i) folds[0] = hn::Xor(folds[0], folds[i]);
  std::uint64_t folded[lanes];
  hn::StoreU(folds[0], tag, folded);
  std::uint64_t all = 0;
  for (auto const word : folded) all ^= word;
  if constexpr (Streams > 1) {
    return all ^ fold_words<1>(words + Streams * part, count - Streams * part);
  } else {
    return std::accumulate(words + part, words + count, all, std::bit_xor());
  }
}

std::uint64_t fold_streams(std::uint64_t const* words, std::size_t count, bool side_by_side) {
  return side_by_side ? fold_words<8>(words, count) : fold_words<1>(words, count);
}

}  // namespace
}  // namespace cpu_limits::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cpu_limits {

HWY_EXPORT(in_float32);
HWY_EXPORT(in_float64);
HWY_EXPORT(fold_streams);

double multiply_add_float32(std::int64_t steps, float one) {
  return HWY_DYNAMIC_DISPATCH(in_float32)(steps, one);
}

double multiply_add_float64(std::int64_t steps, double one) {
  return HWY_DYNAMIC_DISPATCH(in_float64)(steps, one);
}

std::uint64_t read_words(std::span<std::uint64_t const> words, bool side_by_side) {
  return HWY_DYNAMIC_DISPATCH(fold_streams)(words.data(), words.size(), side_by_side);
}

}  // namespace cpu_limits
#endif
