// Declares the CUDA implementation of add_n.
#pragma once

#include <cuda_runtime.h>

#include "accumulate_n/terms.hpp"

namespace accumulate_n {

/// Queues a kernel that computes the same sum as add_n_reference. The arrays, the list of them and
/// `sum` are all in the device's memory. `aligned` says that the arrays and the sum start on
/// multiples of 16 bytes.
void add_n_cuda(Terms const& terms, bool aligned, void* sum, cudaStream_t stream);

}  // namespace accumulate_n
