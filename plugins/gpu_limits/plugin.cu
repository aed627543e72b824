// The baselines of manifests/gpu.yaml: how fast a GPU can copy bytes and draw plain normal samples.
#include <benchdock/cuda.cuh>
#include <numeric>

// Some installations of the toolkit leave cuRAND out.
#if __has_include(<curand_kernel.h>)
#include <curand_kernel.h>
#define HAS_CURAND
#endif

namespace {

namespace bd = benchdock;

void measure_copy(bd::State& state) {
  bd::cuda::open(state);
  state.need_memory(2 * state.get<double>("size") * sizeof(std::uint32_t));
  std::vector<std::uint32_t> words(state.get<std::size_t>("size"));
  std::generate(words.begin(), words.end(), bd::Random(state.seed()));
  bd::cuda::Buffer<std::uint32_t> const from(words);
  bd::cuda::Buffer<std::uint32_t> const to(words.size());

  state.set_bytes(2 * from.bytes());
  bd::cuda::measure(state, [&](cudaStream_t stream) {
    bd::cuda::check(
        cudaMemcpyAsync(to.data(), from.data(), from.bytes(), cudaMemcpyDeviceToDevice, stream));
  });
  state.require(to.download() == words, "the copy equals its source");
}

#ifdef HAS_CURAND

// Each thread keeps its generator in registers for this many draws, of four samples each.
constexpr int draws = 16;
constexpr int block_threads = 256;

__global__ void draw_normals(std::uint64_t seed, std::size_t packets, float4* out) {
  std::size_t i = std::size_t{blockIdx.x} * block_threads * draws + threadIdx.x;
  curandStatePhilox4_32_10_t generator;
  curand_init(seed, i, 0, &generator);
  for (int k = 0; k < draws && i < packets; ++k, i += block_threads) {
    out[i] = curand_normal4(&generator);
  }
}

void measure_normals(bd::State& state) {
  bd::cuda::open(state);
  std::size_t const packets = (state.get<std::size_t>("size") + 3) / 4;
  state.need_memory(static_cast<double>(packets) * sizeof(float4));
  bd::cuda::Buffer<float> const samples(4 * packets);
  std::size_t const blocks = (packets - 1) / (block_threads * draws) + 1;

  state.set_items(samples.size());
  state.set_bytes(samples.bytes());
  bd::cuda::measure(state, [&, seed = state.seed()](cudaStream_t stream) {
    draw_normals<<<blocks, block_threads, 0, stream>>>(seed, packets,
                                                       reinterpret_cast<float4*>(samples.data()));
  });

  auto const drawn = samples.download();
  auto const count = static_cast<double>(drawn.size());
  double const variance =
      std::inner_product(drawn.begin(), drawn.end(), drawn.begin(), 0.0) / count;
  state.require(std::abs(variance - 1) < 7 * std::sqrt(2 / count), "the variance is 1");
}

#else

void measure_normals(bd::State& state) { state.skip("built without cuRAND's headers"); }

#endif

}  // namespace

BENCHDOCK_PLUGIN("gpu_limits", BENCHDOCK_VERSION, plugin) {
  plugin.set_doc("What a GPU does at best, to hold kernels against");
  plugin.add_case("copy", "A device-to-device copy; bytes are those read and written", measure_copy)
      .param("size", {1 << 26}, "32-bit words")
      .bounds(1);
  plugin.add_case("curand_normal", "Plain normals from cuRAND's device API", measure_normals)
      .param("size", {100000000}, "float32 samples")
      .bounds(1024);
}
