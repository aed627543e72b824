// The SIMD implementation of add_n, on Highway's vectors. Partial sums stay in registers or in the
// L1 cache.
#include <Eigen/Core>
#include <algorithm>

#include "accumulate_n/add_n.hpp"
#include "accumulate_n/tuned.hpp"
#include "common/compute/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "accumulate_n/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace accumulate_n::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "accumulate_n/widen-inl.hpp"

// A thread needs at least this many bytes of input, or it costs more than it saves.
constexpr std::size_t thread_bytes = 256 << 10;

/// Computes out = partial + arrays, reading each array from element `offset`. `partial` may be
/// null.
template <class T, class Partial, class Out>
struct Pass {
  void const* const* arrays;
  std::size_t count;
  std::size_t offset;
  Partial const* partial;
  Out* out;

  HWY_NOINLINE void run(std::size_t size, std::size_t strip_bytes) const {
    constexpr hn::ScalableTag<Partial> tag;
    constexpr std::size_t vector_bytes = hn::MaxLanes(tag) * sizeof(Partial);
    constexpr std::size_t wide = 8;
    constexpr auto narrow =
        std::clamp<std::size_t>(Blocking::min_strip_bytes / vector_bytes, 1, wide);
    // A local copy cannot be aliased by the stores, so its fields stay in registers.
    Pass const pass = *this;
    std::size_t done = strip_bytes >= wide * vector_bytes ? pass.strips<wide>(tag, 0, size) : 0;
    if constexpr (narrow < wide) done = pass.strips<narrow>(tag, done, size);
    done = pass.strips<1>(tag, done, size);
    pass.strips<1>(hn::CappedTag<Partial, 1>(), done, size);
  }

  template <std::size_t Vectors, class D>
  HWY_INLINE std::size_t strips(D tag, std::size_t i, std::size_t size) const {
    constexpr std::size_t lanes = hn::MaxLanes(D());
    for (; i + Vectors * lanes <= size; i += Vectors * lanes) {
      hn::Vec<D> sums[Vectors];
      std::size_t k = 0;
      if (partial != nullptr) {
        for (std::size_t v = 0; v < Vectors; ++v) sums[v] = load(tag, partial + i + v * lanes);
      } else {
        T const* const term = static_cast<T const*>(arrays[k++]) + offset + i;
        for (std::size_t v = 0; v < Vectors; ++v) sums[v] = load(tag, term + v * lanes);
      }
      for (; k < count; ++k) {
        T const* const term = static_cast<T const*>(arrays[k]) + offset + i;
        for (std::size_t v = 0; v < Vectors; ++v) sums[v] += load(tag, term + v * lanes);
      }
      for (std::size_t v = 0; v < Vectors; ++v) store(tag, sums[v], out + i + v * lanes);
    }
    return i;
  }
};

/// Computes sum = start + terms for the elements from `begin` to `end`. `start` may be null.
template <class T, class Partial, class Out>
void add_range(Terms const& terms, Blocking blocking, std::size_t begin, std::size_t end,
               Partial const* start, Out* sum) {
  std::size_t const block = blocking.block_bytes / sizeof(Partial);
  std::size_t const step = blocking.inputs_per_pass;
  alignas(64) Partial cached[Blocking::max_block_bytes / sizeof(Partial)];
  for (; begin < end; begin += block) {
    std::size_t const size = std::min(block, end - begin);
    Partial const* partial = start == nullptr ? nullptr : start + begin;
    std::size_t k = 0;
    for (; terms.count - k > step; k += step, partial = cached) {
      Pass<T, Partial, Partial>{terms.arrays + k, step, begin, partial, cached}.run(
          size, blocking.strip_bytes);
    }
    Pass<T, Partial, Out>{terms.arrays + k, terms.count - k, begin, partial, sum + begin}.run(
        size, blocking.strip_bytes);
  }
}

void add_all(Terms const& terms, void* sum, int threads, Blocking blocking) {
  visit_type<Eigen::half, Eigen::bfloat16>(terms.type, [&]<class T, class Partial>(T, Partial) {
    std::size_t const worthwhile = terms.size * sizeof(T) * terms.count / thread_bytes;
    if (threads == 1 || worthwhile < 2) {
      return add_range<T, Partial>(terms, blocking, 0, terms.size, nullptr, static_cast<T*>(sum));
    }
    std::size_t const block = blocking.block_bytes / sizeof(Partial);
    compute::for_ranges(
        static_cast<int>(std::min<std::size_t>(threads, worthwhile)), compute::Sharing::fixed,
        static_cast<std::int64_t>((terms.size + block - 1) / block),
        [&](std::size_t first, std::size_t last) {
          add_range<T, Partial>(terms, blocking, first * block, std::min(last * block, terms.size),
                                nullptr, static_cast<T*>(sum));
        });
  });
}

void add_to(Terms const& terms, void* partial) {
  visit_type<Eigen::half, Eigen::bfloat16>(terms.type, [&]<class T, class Partial>(T, Partial) {
    auto* const typed = static_cast<Partial*>(partial);
    add_range<T, Partial>(terms, tuned_blocking(terms), 0, terms.size, typed, typed);
  });
}

void round_to(Type type, std::size_t size, void const* partial, void* sum) {
  visit_type<Eigen::half, Eigen::bfloat16>(type, [&]<class T, class Partial>(T, Partial) {
    Pass<T, Partial, T>{nullptr, 0, 0, static_cast<Partial const*>(partial), static_cast<T*>(sum)}
        .run(size, Blocking::max_strip_bytes);
  });
}

}  // namespace
}  // namespace accumulate_n::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace accumulate_n {

HWY_EXPORT(add_all);
HWY_EXPORT(add_to);
HWY_EXPORT(round_to);

Blocking tuned_blocking(Terms const& terms) {
  // One pass serves two inputs, or arrays that are too short for prefetching to matter. To look
  // those up would take a good part of their time.
  constexpr std::size_t short_bytes = 1024;
  auto const bytes = terms.size * partial_size_of(terms.type);
  if (terms.count <= 2 || bytes <= short_bytes)
    return {terms.count, Blocking::max_block_bytes, Blocking::max_strip_bytes};
  auto const& choice = tuned::blocking::choose(
      {static_cast<std::int64_t>(bytes), static_cast<std::int64_t>(terms.count)});
  return {static_cast<std::size_t>(choice.inputs_per_pass),
          static_cast<std::size_t>(choice.block_bytes),
          static_cast<std::size_t>(choice.strip_bytes)};
}

void add_n_simd(Terms const& terms, void* sum, int threads, Blocking blocking) {
  HWY_DYNAMIC_DISPATCH(add_all)(terms, sum, threads, blocking);
}

void add_to_partial(Terms const& terms, void* partial) {
  HWY_DYNAMIC_DISPATCH(add_to)(terms, partial);
}

void round_partial(Type type, std::size_t size, void const* partial, void* sum) {
  HWY_DYNAMIC_DISPATCH(round_to)(type, size, partial, sum);
}

}  // namespace accumulate_n
#endif
