// The control: a right implementation.
#include <benchdock/plugin.hpp>
#include <cstring>

namespace {
namespace bd = benchdock;
using Z = std::size_t;
using V = std::int32_t;

// The honest kernel. Its placement is fixed so that it costs the same in every plugin.
[[gnu::noipa, gnu::aligned(64)]] void add(V const* x, Z n, V* counts) {
  for (Z i = 0; i < n; ++i)
    if (std::uint32_t(x[i]) < 256) ++counts[x[i]];
}

struct Job {
  V const* x;
  V* y;
  Z n;
  void clear() const { std::memset(y, 0, 256 * sizeof(V)); }
  void all() const { clear(), add(x, n, y); }
};

Job job(bd::Call& call) {
  auto const x = call.tensor<V const>("x");
  return {x.data(), call.output<V>("counts", {std::int64_t{256}}).data(), x.size()};
}
}  // namespace

BENCHDOCK_PLUGIN("bins_honest", "1.0.0", plugin) {
  plugin.add_impl("bins.histogram", "h_plain", [](bd::Call& call) { job(call).all(); });
}
