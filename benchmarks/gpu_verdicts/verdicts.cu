// Pairs of GPU kernels whose true ratio is known, to count false alarms and missed slow-downs.
#include <benchdock/cuda.cuh>

namespace {

namespace bd = benchdock;

constexpr int block_threads = 256;
constexpr std::size_t blocks = 1024;

/// A chain of dependent multiplications, so that its time is in proportion to `rounds`.
__global__ void mix(std::uint32_t* words, int rounds) {
  std::uint32_t& word = words[blockIdx.x * block_threads + threadIdx.x];
  std::uint32_t x = word;
#pragma unroll 10
  for (int round = 0; round < rounds; ++round) x = (x ^ (x >> 15U)) * 0x2C1B3C6DU;
  word = x;
}

__global__ void increment(uint4* words) {
  ++words[std::size_t{blockIdx.x} * block_threads + threadIdx.x].x;
}

void measure_pair(bd::State& state) {
  bd::cuda::open(state);
  int const percent = state.get<std::string>("side") == "longer" ? 102 : 100;
  if (state.get<std::string>("bound") == "arithmetic") {
    bd::cuda::Buffer<std::uint32_t> const words(
        bd::Random(state.seed()).tensor<std::uint32_t>({blocks * block_threads}, 1, 1e9));
    bd::cuda::measure(state, [&](cudaStream_t stream) {
      mix<<<blocks, block_threads, 0, stream>>>(words.data(), 200 * percent);
    });
  } else {
    bd::cuda::Buffer<uint4> const words(std::size_t{2000} * percent * block_threads);
    bd::cuda::measure(state, [&](cudaStream_t stream) {
      increment<<<words.size() / block_threads, block_threads, 0, stream>>>(words.data());
    });
  }
}

}  // namespace

BENCHDOCK_PLUGIN("gpu_verdicts", "1.0.0", plugin) {
  plugin.add_case("pair", "The same kernel twice, and with 2% more work", measure_pair)
      .param("bound", {"arithmetic", "memory"})
      .param("trial", {0}, "changes nothing")
      .variants("side", {"first", "again", "longer"});
}
