// Tells which instruction set the vectorised code runs on.
#pragma once

namespace compute {

/// Returns Highway's name for it, such as AVX2, or AVX3 for AVX-512.
char const* vector_target();

/// Keeps all later calls in this process from using AVX-512.
void avoid_avx512();

}  // namespace compute
