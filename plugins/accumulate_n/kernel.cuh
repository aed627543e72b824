// Adding on a GPU.
#pragma once

#include <cuda_runtime.h>

#include "accumulate_n/terms.hpp"

namespace accumulate_n {

/// Queues the sum that add_n_reference gives. The arrays, their list and `sum` are all in the
/// device's memory. `aligned` says that the arrays and the sum start on multiples of 16 bytes.
void add_n_cuda(Terms const& terms, bool aligned, void* sum, cudaStream_t stream);

}  // namespace accumulate_n
