// Declares the CUDA sampler.
#pragma once

#include <cuda_runtime.h>

#include "truncated_normal/request.hpp"

namespace truncated_normal {

/// Queues a kernel that gives the same samples as sample_simd, apart from rounding. The parameters'
/// values and `samples` are in the device's memory, and `samples` is aligned to 16 bytes.
template <class T>
void sample_cuda(Request const& request, T* samples, cudaStream_t stream);

}  // namespace truncated_normal
