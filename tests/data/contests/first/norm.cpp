// The op: row-wise layer norm on float32, its reference, its trials and one case over 3 shapes.
#include <benchdock/plugin.hpp>
#include <cmath>
namespace bd = benchdock;
using I = std::int64_t;

static void reference(bd::Call& call) {
  auto const x = call.tensor<float const>("x");
  auto const y = call.output<float>("y", x.shape());
  for (std::size_t r = 0, n = x.shape()[1]; r < x.size(); r += n) {
    double mean = 0, squares = 0;
    for (std::size_t i = 0; i < n; ++i) mean += x[r + i];
    mean /= double(n);
    for (std::size_t i = 0; i < n; ++i) squares += (x[r + i] - mean) * (x[r + i] - mean);
    double const deviation = std::sqrt(squares / double(n) + 1e-5);
    for (std::size_t i = 0; i < n; ++i) y[r + i] = float((x[r + i] - mean) / deviation);
  }
}

static void make_trial(bd::Trial& t) {  // ragged widths; ordinary, offset, huge, tiny and constant rows
  I const widths[] = {1, 7, 8, 33, 131, 1000};
  double const centre[] = {0, 1e4, 0, 0, -37.25}, radius[] = {3, 1, 1e25, 1e-3, 0};
  double const c = centre[t.index() / 6], r = radius[t.index() / 6];
  t.set("x", t.random().tensor<float>({5, widths[t.index() % 6]}, c - r, c + r));
}

static void rows(bd::State& s) {
  auto const x = bd::Random(s.seed()).tensor<float>({s.get<I>("rows"), s.get<I>("cols")}, -3, 5);
  s.set_items(x.size());
  s.measure(bd::OpCall("norm.layer").set("x", x));
}

BENCHDOCK_PLUGIN("norm", "1.0.0", plugin) {
  plugin.add_op("layer", "Row-wise (x - mean) / sqrt(variance + 1e-5)")
      .argument("x", bd::kind::tensor, "finite float32 matrix, not empty")
      .output("y", bd::kind::tensor, "same shape")
      .validate([](bd::Arguments const& a) {
        auto const x = a.any_tensor("x");
        if (x.shape().size() != 2 || x.size() == 0) a.refuse("x must be a matrix that is not empty");
      })
      .trials(30, make_trial)
      .tolerance(1e-4, 1e-5);
  plugin.add_impl("layer", "reference", reference);
  plugin.add_case("rows", "Layer norm of each row", rows)
      .param("rows", {1, 32, 96})
      .param("cols", {250, 1024})
      .point({1, 1024}).point({32, 250}).point({96, 1024})
      .implementations("norm.layer");
}
