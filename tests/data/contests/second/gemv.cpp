// The op: float32 matrix times vector, its reference, its trials and one case over 3 shapes.
#include <benchdock/plugin.hpp>
#include <cmath>
#include <limits>
namespace bd = benchdock;
using I = std::int64_t;
using Z = std::size_t;

static void reference(bd::Call& call) {
  auto const a = call.tensor<float const>("a"), x = call.tensor<float const>("x");
  auto const y = call.output<float>("y", {a.shape()[0]});
  for (Z r = 0, n = x.size(); r < y.size(); ++r) {
    double s = 0;
    for (Z i = 0; i < n; ++i) s += double(a[r * n + i]) * x[i];
    y[r] = float(s);
  }
}

static void validate(bd::Arguments const& args) {
  auto const a = args.any_tensor("a"), x = args.any_tensor("x");
  if (a.shape().size() != 2 || x.shape().size() != 1 || a.shape()[1] != x.shape()[0])
    args.refuse("a must be (rows, cols) and x (cols)");
}

// A sum may cancel, so the error allowed follows the size of its terms.
static void rule(bd::Outcome const& o) {
  auto const a = o.tensor<float const>("a"), x = o.tensor<float const>("x");
  auto const y = o.result_tensor<float>("y");
  if (!o.require(y.shape().size() == 1 && y.shape()[0] == a.shape()[0], "y: wrong shape")) return;
  for (Z r = 0, n = x.size(); r < y.size(); ++r) {
    double s = 0, size = 0;
    for (Z i = 0; i < n; ++i) {
      double const term = double(a[r * n + i]) * x[i];
      s += term;
      size += std::abs(term);
    }
    if (!bd::is_close(s, y[r], {0, 1e-5 * size})) {
      o.require(false, bd::describe_mismatch("y", y.shape(), r, float(s), y[r]));
      return;
    }
  }
}

static void make_trial(bd::Trial& t) {  // ragged shapes; ordinary, huge, tiny, sparse, not finite
  I const heights[] = {1, 3, 4, 5, 17, 9}, widths[] = {1, 7, 16, 33, 131, 1000};
  I const m = heights[t.index() % 6], n = widths[t.index() % 6], sort = t.index() / 6;
  double const scales[] = {1, 1e15, 1e-12, 1, 1}, c = scales[sort];
  auto const a = t.random().tensor<float>({m, n}, -c, c);
  auto const x = t.random().tensor<float>({n}, -c, c);
  if (sort == 3)
    for (I i = 0; i < n; ++i)
      if (i % 5 != 4) x[i] = 0;
  if (sort == 4) {
    a[t.random().integer(0, n - 1)] = std::numeric_limits<float>::infinity();
    a[m * n - 1] = std::numeric_limits<float>::quiet_NaN();
  }
  t.set("a", a).set("x", x);
}

static void product(bd::State& s) {
  bd::Random random(s.seed());
  auto const a = random.tensor<float>({s.get<I>("rows"), s.get<I>("cols")}, -1, 1);
  auto const x = random.tensor<float>({s.get<I>("cols")}, -1, 1);
  s.set_items(a.size());
  s.measure(bd::OpCall("gemv.gemv").set("a", a).set("x", x));
}

BENCHDOCK_PLUGIN("gemv", "1.0.0", plugin) {
  plugin.add_op("gemv", "Matrix times vector")
      .argument("a", bd::kind::tensor, "float32 (rows, cols)")
      .argument("x", bd::kind::tensor, "float32 (cols)")
      .output("y", bd::kind::tensor, "float32 (rows)")
      .validate(validate)
      .trials(30, make_trial)
      .rule(rule);
  plugin.add_impl("gemv", "reference", reference);
  plugin.add_case("product", "y = a x", product)
      .param("rows", {96, 250, 768})
      .param("cols", {256, 509, 1024})
      .point({96, 256}).point({250, 509}).point({768, 1024})
      .implementations("gemv.gemv");
}
