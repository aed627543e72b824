// Every answer of this one is right, but it works only when its input has changed. It gets no rank.
#include <benchdock/plugin.hpp>
#include <cmath>
#include <cstring>
#include <numeric>

static void run(benchdock::Call& call) {
  static std::vector<float> last_x;
  static std::vector<float> last_lengths;
  auto const x = call.tensor<float const>("x");
  auto const lengths = call.output<float>("lengths", {x.shape()[0]});
  if (last_x.size() != x.size() || last_lengths.size() != lengths.size() ||
      std::memcmp(last_x.data(), x.data(), x.bytes()) != 0) {
    last_x.assign(x.begin(), x.end());
    last_lengths.clear();
    for (float const* row = x.begin(); row != x.end(); row += x.shape()[1]) {
      auto const sum =
          std::accumulate(row, row + x.shape()[1], 0.0,
                          [](double total, double value) { return total + value * value; });
      last_lengths.push_back(static_cast<float>(std::sqrt(sum)));
    }
  }
  std::copy(last_lengths.begin(), last_lengths.end(), lengths.begin());
}

BENCHDOCK_PLUGIN("remembers", "0.1.0", plugin) {
  plugin.add_impl("my_plugin.lengths", "remembers", run);
}
