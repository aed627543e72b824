// Ranks two ways to launch one kernel on the GPU's own clock, and checks both.
#include <benchdock/cuda.cuh>
#include <numeric>
#include <vector>

__global__ void double_all(float const* in, float* out, std::size_t size) {
  std::size_t const i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < size) out[i] = 2 * in[i];
}

static void scale(benchdock::State& state) {
  benchdock::cuda::open(state);  // Skips the case where there is no GPU.

  // Set-up is untimed.
  auto const size = state.get<std::size_t>("size");
  auto const block = state.get<unsigned>("block");
  std::vector<float> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 1.0F);
  benchdock::cuda::Buffer<float> const in(numbers);
  benchdock::cuda::Buffer<float> const out(std::vector<float>(size, 0));

  state.set_bytes(in.bytes() + out.bytes());
  benchdock::cuda::measure(state, [&](cudaStream_t stream) {
    double_all<<<(size + block - 1) / block, block, 0, stream>>>(in.data(), out.data(), size);
  });

  // A variant that fails its check gets no time and no rank.
  for (float& number : numbers) number *= 2;
  state.require(out.download() == numbers, "each number is doubled");
}

BENCHDOCK_PLUGIN("my_plugin", "0.1.0", plugin) {
  plugin.add_case("scale", "Doubles each number of an array", scale)
      .param("size", {1'000}, "number of elements")
      .bounds(1, 1'000'000'000)
      .variants("block", {32, 256}, "threads in a block")
      .bounds(1, 1024);
}
