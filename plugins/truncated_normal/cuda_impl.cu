// Registers the implementation `cuda` of `sample`.
#include <benchdock/cuda.cuh>

#include "truncated_normal/kernel.cuh"
#include "truncated_normal/op.hpp"

void truncated_normal::add_cuda(benchdock::Plugin& plugin) {
  namespace bd = benchdock;
  auto const prepare = [](bd::Call& call) { return Job(call); };
  auto const run = [](bd::Call& call, Job const& job) {
    job.run(call, [&](Request const& request, auto* samples) {
      sample_cuda(request, samples, bd::cuda::stream(call));
    });
  };
  plugin.add_impl("sample", "cuda", prepare, run).on(bd::cuda::device());
}
