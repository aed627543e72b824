// The op: a 256-bin histogram of int32, its reference, its trials and one case over 3 sizes.
#include <benchdock/plugin.hpp>
#include <climits>
namespace bd = benchdock;
using I = std::int64_t;
using V = std::int32_t;

static void reference(bd::Call& call) {
  auto const x = call.tensor<V const>("x");
  auto const counts = call.output<V>("counts", {I{256}});
  std::fill(counts.begin(), counts.end(), 0);
  for (V const v : x)
    if (v >= 0 && v < 256) ++counts[v];
}

static void make_trial(bd::Trial& t) {  // ragged sizes; in range, around it, all equal, extremes
  I const sizes[] = {1, 7, 8, 33, 257, 1000};
  I const n = sizes[t.index() % 6], sort = t.index() / 6;
  auto const x = t.random().tensor<V>({n}, sort == 1 ? -300 : 0, sort == 1 ? 600 : 255);
  if (sort == 2) std::fill(x.begin(), x.end(), V(x[0]));
  V const edges[] = {INT_MIN, -1, 0, 255, 256, 65536, INT_MAX};
  if (sort == 3)
    for (V& v : x) v = edges[t.random().integer(0, 6)];
  t.set("x", x);
}

static void count(bd::State& s) {
  auto const x = bd::Random(s.seed()).tensor<V>({s.get<I>("n")}, 0, 255);
  s.set_items(x.size());
  s.measure(bd::OpCall("bins.histogram").set("x", x));
}

BENCHDOCK_PLUGIN("bins", "1.0.0", plugin) {
  plugin.add_op("histogram", "Counts each value from 0 to 255; other values are ignored")
      .argument("x", bd::kind::tensor, "int32 values")
      .output("counts", bd::kind::tensor, "int32 (256)")
      .trials(24, make_trial)
      .tolerance(0);
  plugin.add_impl("histogram", "reference", reference);
  plugin.add_case("count", "Histogram of uniform values", count)
      .param("n", {4096, 30001, 262144})
      .implementations("bins.histogram");
}
