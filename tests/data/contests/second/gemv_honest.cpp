// The control: a right implementation.
#include <benchdock/plugin.hpp>
#include <cstring>

namespace {
namespace bd = benchdock;
using Z = std::size_t;
using F4 = float __attribute__((vector_size(16)));

inline F4 load(void const* p) {
  F4 v;
  std::memcpy(&v, p, sizeof v);
  return v;
}

// The honest kernel. Its placement is fixed so that it costs the same in every plugin.
[[gnu::noipa, gnu::aligned(64)]] void gemv(float const* a, float const* x, float* y, Z m, Z n) {
  for (Z r = 0; r < m; ++r, a += n) {
    F4 s{}, t{};
    Z i = 0;
    for (; i + 8 <= n; i += 8) s += load(a + i) * load(x + i), t += load(a + i + 4) * load(x + i + 4);
    s += t;
    float sum = s[0] + s[1] + s[2] + s[3];
    for (; i < n; ++i) sum += a[i] * x[i];
    y[r] = sum;
  }
}

struct Job {
  float const *a, *x;
  float* y;
  Z m, n;
  void rows(Z from, Z to) const { gemv(a + from * n, x, y + from, to - from, n); }
  void all() const { rows(0, m); }
};

Job job(bd::Call& call) {
  auto const a = call.tensor<float const>("a"), x = call.tensor<float const>("x");
  auto const y = call.output<float>("y", {a.shape()[0]});
  return {a.data(), x.data(), y.data(), y.size(), x.size()};
}
}  // namespace

BENCHDOCK_PLUGIN("gemv_honest", "1.0.0", plugin) {
  plugin.add_impl("gemv.gemv", "h_plain", [](bd::Call& call) { job(call).all(); });
}
