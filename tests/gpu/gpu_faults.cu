// Cases whose GPU time is known, and the mistakes that the timer and the checks must survive.
#include <benchdock/cuda.cuh>

namespace {

namespace bd = benchdock;

/// Busy for a time on the device's own timer, whatever its clock rate.
__global__ void spin(std::uint64_t nanoseconds) {
  std::uint64_t const start = bd::cuda::detail::device_ns();
  while (bd::cuda::detail::device_ns() - start < nanoseconds) {
  }
}

__global__ void fill(float* out, std::size_t size, float value) {
  for (std::size_t i = threadIdx.x; i < size; i += blockDim.x) out[i] = value;
}

void measure_spin(bd::State& state) {
  bd::cuda::open(state);
  auto const how = state.get<std::string>("how");
  auto const nanoseconds = 1000 * state.get<std::uint64_t>("us");
  cudaStream_t other = nullptr;
  if (how == "other_stream")
    bd::cuda::check(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  bd::cuda::measure(state, [&](cudaStream_t stream) {
    if (how == "slow_host") std::this_thread::sleep_for(std::chrono::milliseconds(2));
    spin<<<1, 1, 0, how == "other_stream" || how == "default_stream" ? other : stream>>>(
        nanoseconds);
    if (how == "synchronises") bd::cuda::check(cudaStreamSynchronize(stream));
  });
}

void measure_fault(bd::State& state) {
  bd::cuda::open(state);
  auto const fault = state.get<std::string>("fault");
  bd::cuda::Buffer<float> const buffer(fault == "too_large" ? std::size_t{1} << 50U : 1024);
  int launches = 0;
  bd::cuda::measure(state, [&](cudaStream_t stream) {
    bool const is_due = ++launches > 100;  // after the timer's own warm-up
    float* const out = fault == "illegal_address" && is_due ? nullptr : buffer.data();
    fill<<<1, fault == "bad_launch" && is_due ? 5000 : 256, 0, stream>>>(out, buffer.size(), 3);
  });
  state.require(buffer.download() == std::vector<float>(1024, 3), "the buffer is filled");
}

void add_zeros(bd::Call& call) {
  auto const sum = call.output<float>("sum", call.tensors<float const>("inputs")[0].shape());
  fill<<<1, 256, 0, bd::cuda::stream(call)>>>(sum.data(), sum.size(), 0);
}

__global__ void add_to(float* sum, float const* input, std::size_t size) {
  for (std::size_t i = threadIdx.x; i < size; i += blockDim.x) sum[i] += input[i];
}

/// Gives the right sum, and then writes where it must not.
template <bool spoils_input>
void add_and_stray(bd::Call& call) {
  auto const inputs = call.tensors<float const>("inputs");
  auto const sum = call.output<float>("sum", inputs[0].shape());
  auto* const stream = bd::cuda::stream(call);
  fill<<<1, 256, 0, stream>>>(sum.data(), sum.size() + (spoils_input ? 0 : 1), 0);
  for (auto const& input : inputs)
    add_to<<<1, 256, 0, stream>>>(sum.data(), input.data(), sum.size());
  if (spoils_input)
    fill<<<1, 256, 0, stream>>>(const_cast<float*>(inputs[0].data()), sum.size(), 0);
}

void measure_hog(bd::State& state) {
  bd::cuda::open(state);
  std::size_t free = 0;
  std::size_t total = 0;
  bd::cuda::check(cudaMemGetInfo(&free, &total));
  bd::cuda::Buffer<float> const buffer(total / sizeof(float) / 10 * 6);
  bd::cuda::measure(state, [](cudaStream_t stream) { spin<<<1, 1, 0, stream>>>(20'000); });
}

}  // namespace

BENCHDOCK_PLUGIN("gpu_faults", "1.0.0", plugin) {
  plugin.add_case("spin", "A kernel of known length, launched in several ways", measure_spin)
      .param("us", {20})
      .param("how", {"plain", "slow_host", "synchronises", "default_stream", "other_stream"});
  plugin.add_case("fault", "Goes wrong in the middle of measuring", measure_fault)
      .variants("fault", {"illegal_address", "bad_launch", "too_large", "none"});
  plugin.add_case("hog", "Holds over half of the GPU's memory", measure_hog);
  plugin.add_impl("accumulate_n.add_n", "past_end", add_and_stray<false>).on(bd::cuda::device());
  plugin.add_impl("accumulate_n.add_n", "spoils", add_and_stray<true>).on(bd::cuda::device());
  plugin.add_impl("accumulate_n.add_n", "zeros", add_zeros).on(bd::cuda::device());
}
