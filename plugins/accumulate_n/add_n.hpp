// Adds arrays of one type and length, element by element, on the CPU.
//
// Integers wrap. The 16-bit types add in float32 and round once. All three functions add in the
// order of the list, and so give the same bits.
#pragma once

#include "accumulate_n/terms.hpp"

namespace accumulate_n {

/// One element at a time.
void add_n_reference(Terms const& terms, void* sum);

/// One input at a time, with Eigen's `+=`.
void add_n_eigen(Terms const& terms, void* sum);

/// Several inputs in each pass over a cached block, with Highway; threaded when large.
void add_n_simd(Terms const& terms, void* sum, int threads);

/// Adds any number of terms to `partial`, which holds `size` elements of the type that they add in.
void add_to_partial(Terms const& terms, void* partial);

/// Rounds such a partial sum to the terms' own type.
void round_partial(Type type, std::size_t size, void const* partial, void* sum);

}  // namespace accumulate_n
