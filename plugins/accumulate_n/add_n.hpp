// Adds arrays of one type and length, element by element, on the CPU.
//
// Integers wrap. The 16-bit types add in float32 and round once. All three functions add in the
// order of the list, and so give the same bits.
#pragma once

#include "accumulate_n/terms.hpp"

namespace accumulate_n {

/// Adds one element at a time, in plain scalar code.
void add_n_reference(Terms const& terms, void* sum);

/// Adds one whole input at a time, with Eigen's `+=`.
void add_n_eigen(Terms const& terms, void* sum);

/// How a sum is cut up. It changes the time, and never the result.
struct Blocking {
  /// More inputs in a pass mean fewer loads and stores of the partial sum. Fewer inputs suit the
  /// prefetchers, and cause fewer L1 conflicts when the arrays have the same alignment.
  std::size_t inputs_per_pass;
  /// So much of the partial sum stays in the L1 cache between passes. It is a multiple of 1024.
  std::size_t block_bytes;
  /// A pass adds up to so much of one input before it turns to the next. Wide strips cost fewer
  /// instructions, and narrow ones keep all the inputs flowing from the L2 cache at once.
  std::size_t strip_bytes = max_strip_bytes;

  static constexpr std::size_t min_strip_bytes = 128;
  static constexpr std::size_t max_strip_bytes = 512;
  static constexpr std::size_t max_block_bytes = 16384;
};

/// Returns what was fastest at the nearest shape in benchmarks/accumulate_n/blocking.yaml.
Blocking tuned_blocking(Terms const& terms);

/// Adds several inputs in each pass over a cached block, with Highway's vectors. Large sums use up
/// to `threads` threads.
void add_n_simd(Terms const& terms, void* sum, int threads, Blocking blocking);
inline void add_n_simd(Terms const& terms, void* sum, int threads) {
  add_n_simd(terms, sum, threads, tuned_blocking(terms));
}

/// Adds the terms to `partial`, which holds `size` elements of the accumulation type (float32 for
/// the 16-bit types).
void add_to_partial(Terms const& terms, void* partial);

/// Rounds a partial sum from add_to_partial to the terms' own type.
void round_partial(Type type, std::size_t size, void const* partial, void* sum);

}  // namespace accumulate_n
