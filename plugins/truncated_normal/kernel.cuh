// Sampling on a GPU.
#pragma once

#include <cuda_runtime.h>

#include "truncated_normal/request.hpp"

namespace truncated_normal {

/// Queues the samples of sample_simd, but for rounding. The parameters' values and `samples` are
/// in the device's memory, the latter aligned to 16 bytes.
template <class T>
void sample_cuda(Request const& request, T* samples, cudaStream_t stream);

}  // namespace truncated_normal
