// A plugin that is built for one architecture, with no PTX, so that other GPUs cannot run it.
#include <benchdock/cuda.cuh>

namespace {

__global__ void do_nothing() {}

}  // namespace

BENCHDOCK_PLUGIN("no_image", "1.0.0", plugin) {
  plugin.add_case("launch", "Launches an empty kernel", [](benchdock::State& state) {
    benchdock::cuda::open(state);
    benchdock::cuda::measure(state, [](cudaStream_t stream) { do_nothing<<<1, 1, 0, stream>>>(); });
  });
}
