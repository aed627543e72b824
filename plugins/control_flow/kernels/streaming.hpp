// Loops with streaming (non-temporal) stores. These bypass the caches, so the CPU need not read the
// destination before writing it.
#pragma once

#include <cstddef>

namespace control_flow {

enum class Streamed { add, multiply };

/// Computes out = x + y or x * y, for float or double, with the widest vectors that the CPU has. If
/// `y_step` is 0, y is one number. Call `finish_streaming` before another thread reads the results.
template <class T>
void stream_binary(Streamed operation, T const* x, T const* y, std::size_t y_step, T* out,
                   std::size_t count);

void finish_streaming();

}  // namespace control_flow
