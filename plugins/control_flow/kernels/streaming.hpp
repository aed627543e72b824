// Loops whose results go past the caches, which spares the processor from reading them first.
#pragma once

#include <cstddef>

namespace control_flow {

enum class Streamed { add, multiply };

/// out = x + y or x * y, for float or double, with the widest vectors that the CPU has. A `y_step`
/// of 0 makes y one number. Call `finish_streaming` before another thread reads the results.
template <class T>
void stream_binary(Streamed operation, T const* x, T const* y, std::size_t y_step, T* out,
                   std::size_t count);

void finish_streaming();

}  // namespace control_flow
