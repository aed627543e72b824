// The op: sorting int32 keys, its reference, its trials and one case over 3 sizes.
#include <algorithm>
#include <benchdock/plugin.hpp>
#include <climits>
namespace bd = benchdock;
using I = std::int64_t;
using K = std::int32_t;

static void reference(bd::Call& call) {
  auto const x = call.tensor<K const>("x");
  auto const y = call.output<K>("y", x.shape());
  std::copy(x.begin(), x.end(), y.begin());
  std::stable_sort(y.begin(), y.end());
}

static void make_trial(bd::Trial& t) {  // ragged sizes; any, few distinct, sorted, reversed, extreme
  I const sizes[] = {1, 2, 7, 33, 200, 1000};
  K const extremes[] = {INT_MIN, INT_MIN + 1, -1, 0, 1, INT_MAX - 1, INT_MAX};
  auto x = t.random().tensor<K>({sizes[t.index() % 6]}, INT_MIN, INT_MAX);
  switch (t.index() / 6) {
    case 1: for (K& k : x) k %= 3; break;
    case 2: std::sort(x.begin(), x.end()); break;
    case 3: std::sort(x.begin(), x.end(), std::greater<>()); break;
    case 4: for (K& k : x) k = extremes[std::uint32_t(k) % 7]; break;
  }
  t.set("x", x);
}

static void uniform(bd::State& s) {
  auto const x = bd::Random(s.seed()).tensor<K>({s.get<I>("n")}, INT_MIN, INT_MAX);
  s.set_items(x.size());
  s.measure(bd::OpCall("keys.sort").set("x", x));
}

BENCHDOCK_PLUGIN("keys", "1.0.0", plugin) {
  plugin.add_op("sort", "Sorts keys in ascending order")
      .argument("x", bd::kind::tensor, "int32 vector, not empty")
      .output("y", bd::kind::tensor, "the same keys, sorted")
      .validate([](bd::Arguments const& a) {
        auto const x = a.any_tensor("x");
        if (x.shape().size() != 1 || x.size() == 0) a.refuse("x must be a vector that is not empty");
      })
      .trials(30, make_trial)
      .tolerance(0);
  plugin.add_impl("sort", "reference", reference);
  plugin.add_case("uniform", "Uniform random keys", uniform)
      .param("n", {300, 1024, 4096})
      .implementations("keys.sort");
}
