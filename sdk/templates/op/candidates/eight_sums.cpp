// Keeps eight sums at once, which the compiler turns into vector instructions.
#include <benchdock/plugin.hpp>
#include <cmath>
#include <numeric>

static void run(benchdock::Call& call) {
  auto const x = call.tensor<float const>("x");
  auto const lengths = call.output<float>("lengths", {x.shape()[0]});
  auto const columns = static_cast<std::size_t>(x.shape()[1]);
  float const* next = x.data();
  for (float& length : lengths) {
    float sums[8] = {};
    for (std::size_t block = 0; block < columns / 8; ++block, next += 8) {
      for (std::size_t lane = 0; lane < 8; ++lane) sums[lane] += next[lane] * next[lane];
    }
    for (std::size_t rest = 0; rest < columns % 8; ++rest, ++next) sums[0] += *next * *next;
    length = std::sqrt(std::accumulate(sums, sums + 8, 0.0F));
  }
}

BENCHDOCK_PLUGIN("eight_sums", "0.1.0", plugin) {
  plugin.add_impl("my_plugin.lengths", "eight_sums", run);
}
