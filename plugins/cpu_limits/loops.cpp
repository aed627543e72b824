// Each loop has enough independent chains to hide the latency of its instructions.
#include "cpu_limits/loops.hpp"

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

std::uint64_t fold_words(std::uint64_t const* words, std::size_t count) {
  constexpr std::size_t chains = 8;
  hn::ScalableTag<std::uint64_t> const tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  hn::Vec<decltype(tag)> folds[chains];
  for (auto& fold : folds) fold = hn::Zero(tag);
  std::size_t done = 0;
  for (; done + chains * lanes <= count; done += chains * lanes) {
    for (std::size_t i = 0; i < chains; ++i)
      folds[i] = hn::Xor(folds[i], hn::LoadU(tag, words + done + i * lanes));
  }
  for (std::size_t i = 1; i < chains; ++i) folds[0] = hn::Xor(folds[0], folds[i]);
  std::uint64_t folded[lanes];
  hn::StoreU(folds[0], tag, folded);
  std::uint64_t all = 0;
  for (auto const word : folded) all ^= word;
  for (; done < count; ++done) all ^= words[done];
  return all;
}

}  // namespace
}  // namespace cpu_limits::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cpu_limits {

HWY_EXPORT(in_float32);
HWY_EXPORT(in_float64);
HWY_EXPORT(fold_words);

double multiply_add_float32(std::int64_t steps, float one) {
  return HWY_DYNAMIC_DISPATCH(in_float32)(steps, one);
}

double multiply_add_float64(std::int64_t steps, double one) {
  return HWY_DYNAMIC_DISPATCH(in_float64)(steps, one);
}

std::uint64_t read_words(std::span<std::uint64_t const> words) {
  return HWY_DYNAMIC_DISPATCH(fold_words)(words.data(), words.size());
}

}  // namespace cpu_limits
#endif
