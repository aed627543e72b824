// Launches the CUDA sampling kernel. The code that each thread runs is in grid.hpp.
#include "truncated_normal/grid.hpp"
#include "truncated_normal/kernel.cuh"

namespace truncated_normal {
namespace {

template <class T>
__global__ void __launch_bounds__(Grid<T>::threads) sample_tile(Grid<T> const grid, T* samples) {
  extern __shared__ uint4 shared[];
  auto* const rows = reinterpret_cast<typename Grid<T>::SharedRow*>(shared);
  auto const tile = grid.tile(blockIdx.x);
  grid.set_up(tile, threadIdx.x, rows);
  __syncthreads();
  grid.sample(tile, threadIdx.x, rows, samples);
}

}  // namespace

template <class T>
void sample_cuda(Request const& request, T* samples, cudaStream_t stream) {
  if (request.size() == 0) return;
  Grid<T> const grid(request);
  std::size_t const shared_bytes = grid.max_rows() * sizeof(typename Grid<T>::SharedRow);
  sample_tile<<<grid.tiles(), grid.threads, shared_bytes, stream>>>(grid, samples);
}

template void sample_cuda(Request const&, float*, cudaStream_t);
template void sample_cuda(Request const&, double*, cudaStream_t);

}  // namespace truncated_normal
