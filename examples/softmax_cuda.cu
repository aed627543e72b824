// Adds two GPU implementations to the op of softmax.cpp, which checks and ranks them.
#include <benchdock/cuda.cuh>

namespace bd = benchdock;

// `Lanes` neighbouring threads of a warp share each row.
template <int Lanes>
__global__ void softmax_rows(float const* logits, float* out, std::int64_t rows,
                             std::int64_t columns) {
  std::int64_t const row = (std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x) / Lanes;
  std::int64_t const begin = row * columns + threadIdx.x % Lanes;
  std::int64_t const end = row < rows ? (row + 1) * columns : 0;

  float largest = -INFINITY;
  for (auto i = begin; i < end; i += Lanes) largest = fmaxf(largest, logits[i]);
  for (int gap = 1; gap < Lanes; gap *= 2)
    largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, gap));
  float sum = 0;
  for (auto i = begin; i < end; i += Lanes) sum += expf(logits[i] - largest);
  for (int gap = 1; gap < Lanes; gap *= 2) sum += __shfl_xor_sync(~0U, sum, gap);
  for (auto i = begin; i < end; i += Lanes) out[i] = expf(logits[i] - largest) / sum;
}

template <int Lanes>
static void softmax(bd::Call& call) {
  auto const logits = call.tensor<float const>("logits");  // in the GPU's memory
  auto const out = call.output<float>("probabilities", logits.shape());
  if (logits.empty()) return;
  std::int64_t const rows = logits.shape()[0];
  softmax_rows<Lanes><<<(rows * Lanes + 127) / 128, 128, 0, bd::cuda::stream(call)>>>(
      logits.data(), out.data(), rows, logits.shape()[1]);
}

BENCHDOCK_PLUGIN("softmax_cuda", "1.0.0", plugin) {
  plugin.add_impl("softmax.softmax", "cuda_thread_per_row", softmax<1>).on(bd::cuda::device());
  plugin.add_impl("softmax.softmax", "cuda_warp_per_row", softmax<32>).on(bd::cuda::device());
}
