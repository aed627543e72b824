// Computes the sum that a step must give, in plain scalar code.
#include <cmath>

#include "accumulate_n/step/step.hpp"
#include "common/random/philox.hpp"

namespace accumulate_n {
namespace {

void add_uniform(std::uint64_t seed, std::uint64_t stream, std::vector<double>& sum) {
  philox::Block block{};
  for (std::size_t i = 0; i < sum.size(); ++i) {
    if (i % 4 == 0) block = philox::block(seed, i / 4, stream);
    sum[i] += philox::to_float(block.words[i % 4]);
  }
}

/// Sums the chain x, tanh(1 + x) and so on. The chain gains about a digit towards its fixed point
/// with each link, so once it has converged, the remaining links are added with one multiplication.
double sum_of_chain(double x, std::size_t links) {
  double sum = 0;
  double previous = -1;
  for (; links > 0 && std::abs(x - previous) > 1e-10; --links) {
    sum += previous = x;
    x = std::tanh(1 + x);
  }
  return sum + static_cast<double>(links) * x;
}

}  // namespace

std::vector<double> expected_sum(StepOptions const& options, std::uint64_t seed) {
  std::vector<double> sum(options.size);
  add_uniform(seed, 0, sum);
  if (options.order == Order::unordered) {
    for (std::size_t k = 1; k < options.inputs; ++k) add_uniform(seed, k, sum);
  } else if (options.order == Order::replicated) {
    for (double& x : sum) x *= static_cast<double>(options.inputs);
  } else {
    for (double& x : sum) x = sum_of_chain(x, options.inputs);
  }
  return sum;
}

}  // namespace accumulate_n
