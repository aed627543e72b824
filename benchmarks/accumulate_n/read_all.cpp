// The limit for any sum: a loop that only reads the bytes.
#include "read_all.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "read_all.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace reading::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::uint32_t fold(std::span<void const* const> arrays, std::size_t size) {
  hn::ScalableTag<std::uint32_t> const tag;
  constexpr std::size_t vectors = 8;
  hn::Vec<decltype(tag)> folds[vectors];
  for (auto& one : folds) one = hn::Zero(tag);
  for (void const* array : arrays) {
    auto const* words = static_cast<std::uint32_t const*>(array);
    for (auto const* const end = words + size; words != end; words += vectors * hn::Lanes(tag)) {
      for (std::size_t v = 0; v < vectors; ++v)
        folds[v] ^= hn::Load(tag, words + v * hn::Lanes(tag));
    }
  }
  std::uint32_t lanes[hn::MaxLanes(tag)];
  std::uint32_t all = 0;
  for (auto const& one : folds) {
    hn::StoreU(one, tag, lanes);
    for (std::uint32_t const lane : lanes) all ^= lane;
  }
  return all;
}

}  // namespace reading::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reading {
HWY_EXPORT(fold);
}

std::uint32_t read_all(std::span<void const* const> arrays, std::size_t size) {
  using namespace reading;
  return HWY_DYNAMIC_DISPATCH(fold)(arrays, size);
}
#endif
