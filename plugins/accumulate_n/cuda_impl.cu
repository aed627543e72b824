// Registers the implementation `cuda` of `add_n`.
#include <benchdock/cuda.cuh>

#include "accumulate_n/kernel.cuh"
#include "accumulate_n/ops.hpp"
#include "accumulate_n/packets.hpp"

namespace accumulate_n {
namespace {

namespace bd = benchdock;

/// The untimed set-up. It uploads the list of input pointers once, so that one launch can add any
/// number of inputs.
struct Plan {
  Job job;
  bool aligned;
  bd::cuda::Buffer<void const*> arrays;

  explicit Plan(bd::Call const& call)
      : job(call), aligned(is_aligned(job.terms())), arrays(job.terms().count) {
    arrays.upload(job.terms().arrays);
  }
};

void run(bd::Call& call, Plan const& plan) {
  Terms terms = plan.job.terms();
  terms.arrays = plan.arrays.data();
  auto* const sum = plan.job.output(call);
  add_n_cuda(terms, plan.aligned && reinterpret_cast<std::uintptr_t>(sum) % 16 == 0, sum,
             bd::cuda::stream(call));
}

}  // namespace

void add_cuda(bd::Plugin& plugin) {
  auto const prepare = [](bd::Call& call) { return Plan(call); };
  plugin.add_impl("add_n", "cuda", prepare, run).on(bd::cuda::device());
}

}  // namespace accumulate_n
