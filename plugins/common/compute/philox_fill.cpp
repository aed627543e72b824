// Computes many Philox blocks at once, with the widest vectors that the CPU has.
#include "common/compute/philox_fill.hpp"

#include <algorithm>
#include <cstring>

#include "common/random/philox.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "common/compute/philox_fill.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace compute::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<std::uint64_t>;
using Lanes = hn::Vec<Tag>;

// Holds one Philox block in each 64-bit lane. Each 32-bit word is in the low half of its lane, and
// the high half is ignored. The layout suits MulEven, the only way to get a product's high bits in
// every release of Highway.
struct Blocks {
  Lanes x0, x1, x2, x3;
};

HWY_INLINE Lanes multiply(Lanes words, std::uint32_t by) {
  hn::ScalableTag<std::uint32_t> const halves;
  return hn::MulEven(hn::BitCast(halves, words), hn::Set(halves, by));
}

HWY_INLINE Blocks round(Blocks const& in, Lanes key0, Lanes key1) {
  auto const product0 = multiply(in.x0, philox::multiplier0);
  auto const product1 = multiply(in.x2, philox::multiplier1);
  return {hn::ShiftRight<32>(product1) ^ (in.x1 ^ key0), product1,
          hn::ShiftRight<32>(product0) ^ (in.x3 ^ key1), product0};
}

HWY_INLINE Lanes join(Lanes low, Lanes high) {
  return (low & hn::Set(Tag(), 0xFFFFFFFFU)) | hn::ShiftLeft<32>(high);
}

void fill(std::uint64_t seed, std::uint64_t first, std::uint64_t stream, std::size_t blocks,
          void* out) {
  // Each round depends on the previous round, so independent blocks are interleaved to keep the CPU
  // busy. More would not fit in the registers.
  constexpr std::size_t interleaved = 2;
  Tag const tag;
  std::size_t const lanes = hn::Lanes(tag);
  Lanes keys[philox::rounds][2];
  for (std::uint32_t r = 0; r < philox::rounds; ++r) {
    keys[r][0] = hn::Set(tag, seed + std::uint64_t{r} * philox::key_step0);
    keys[r][1] = hn::Set(tag, (seed >> 32U) + std::uint64_t{r} * philox::key_step1);
  }

  auto* const pairs = static_cast<std::uint64_t*>(out);
  auto position = hn::Iota(tag, 0) + hn::Set(tag, first);
  std::size_t done = 0;
  for (; done + interleaved * lanes <= blocks; done += interleaved * lanes) {
    Blocks state[interleaved];
    for (auto& s : state) {
      s = {position, hn::ShiftRight<32>(position), hn::Set(tag, stream),
           hn::Set(tag, stream >> 32U)};
      position += hn::Set(tag, lanes);
    }
#pragma GCC unroll 10
    for (auto const& key : keys) {
      for (auto& s : state) s = round(s, key[0], key[1]);
    }
    for (std::size_t i = 0; i < interleaved; ++i) {
      auto const& s = state[i];
      hn::StoreInterleaved2(join(s.x0, s.x1), join(s.x2, s.x3), tag,
                            pairs + 2 * (done + i * lanes));
    }
  }
  for (; done < blocks; ++done) {
    auto const block = philox::block(seed, first + done, stream);
    std::memcpy(pairs + 2 * done, &block, sizeof block);
  }
}

void uniform(std::uint64_t seed, std::uint64_t first, std::uint64_t stream, std::span<float> out) {
  hn::ScalableTag<float> const floats;
  hn::ScalableTag<std::uint32_t> const words;
  hn::ScalableTag<std::int32_t> const integers;
  alignas(64) std::uint32_t bits[2048];  // small enough to stay in the L1 cache
  for (std::size_t done = 0; done < out.size(); done += std::size(bits)) {
    auto const part = out.subspan(done, std::min(std::size(bits), out.size() - done));
    fill(seed, first + done / 4, stream, (part.size() + 3) / 4, bits);
    std::size_t i = 0;
    for (; i + hn::Lanes(floats) <= part.size(); i += hn::Lanes(floats)) {
      auto const high = hn::BitCast(integers, hn::ShiftRight<8>(hn::LoadU(words, bits + i)));
      hn::StoreU(hn::ConvertTo(floats, high) * hn::Set(floats, 0x1p-24F), floats, &part[i]);
    }
    for (; i < part.size(); ++i) part[i] = philox::to_float(bits[i]);
  }
}

}  // namespace
}  // namespace compute::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace compute {

HWY_EXPORT(fill);
HWY_EXPORT(uniform);

void philox_fill(std::uint64_t seed, std::uint64_t first, std::uint64_t stream, std::size_t blocks,
                 void* out) {
  HWY_DYNAMIC_DISPATCH(fill)(seed, first, stream, blocks, out);
}

void fill_uniform(std::uint64_t seed, std::uint64_t first, std::uint64_t stream,
                  std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(uniform)(seed, first, stream, out);
}

}  // namespace compute
#endif
