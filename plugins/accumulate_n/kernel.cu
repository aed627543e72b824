// Launches the CUDA kernel of add_n. The code that each thread runs is in packets.hpp.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "accumulate_n/kernel.cuh"
#include "accumulate_n/packets.hpp"

namespace accumulate_n {
namespace {

constexpr unsigned block_threads = 256;

template <class T, class Partial>
__global__ void __launch_bounds__(block_threads)
    add_shares(Terms const terms, Split split, T* sum) {
  add_share<T, Partial>(terms, split, std::size_t{blockIdx.x} * block_threads + threadIdx.x, sum);
}

}  // namespace

void add_n_cuda(Terms const& terms, bool aligned, void* sum, cudaStream_t stream) {
  if (terms.size == 0) return;
  visit_type<__half, __nv_bfloat16>(terms.type, [&](auto element, auto partial) {
    using T = decltype(element);
    auto const split = Split::of<T>(terms.size, aligned);
    std::size_t const blocks = (split.threads + block_threads - 1) / block_threads;
    add_shares<T, decltype(partial)>
        <<<blocks, block_threads, 0, stream>>>(terms, split, static_cast<T*>(sum));
  });
}

}  // namespace accumulate_n
