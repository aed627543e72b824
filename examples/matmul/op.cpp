// Declares a matrix product, with the shapes to tune it for.
#include <benchdock/plugin.hpp>

namespace bd = benchdock;

namespace {

void reference(bd::Call& call) {
  auto const a = call.tensor<float const>("a");
  auto const b = call.tensor<float const>("b");
  auto const m = a.shape()[0];
  auto const k = a.shape()[1];
  auto const n = b.shape()[1];
  auto const c = call.output<float>("c", {m, n});
  for (std::int64_t row = 0; row < m; ++row) {
    std::vector<double> sums(n);
    for (std::int64_t i = 0; i < k; ++i) {
      for (std::int64_t column = 0; column < n; ++column)
        sums[column] += double{a[row * k + i]} * b[i * n + column];
    }
    std::copy(sums.begin(), sums.end(), c.data() + row * n);
  }
}

void require_matrices(bd::Arguments const& given) {
  auto const a = given.any_tensor("a");
  auto const b = given.any_tensor("b");
  if (a.shape().size() != 2 || b.shape().size() != 2 || a.shape()[1] != b.shape()[0])
    given.refuse("a must be m by k, and b must be k by n");
}

// These shapes leave a remainder for every size of tile.
void make_trial(bd::Trial& trial) {
  std::int64_t const shapes[][3] = {{1, 1, 1}, {7, 17, 5}, {13, 67, 9}, {25, 131, 3}};
  auto const [m, n, k] = shapes[trial.index()];
  trial.set("a", trial.random().tensor<float>({m, k}, 0, 1));
  trial.set("b", trial.random().tensor<float>({k, n}, 0, 1));
}

void time_product(bd::State& state) {
  auto const m = state.get<std::int64_t>("m");
  auto const n = state.get<std::int64_t>("n");
  auto const k = state.get<std::int64_t>("k");
  bd::Random random(state.seed());
  auto const a = random.tensor<float>({m, k}, 0, 1);
  auto const b = random.tensor<float>({k, n}, 0, 1);
  state.set_flops(2 * m * n * k);
  state.measure(bd::OpCall("matmul.multiply").set("a", a).set("b", b));
}

}  // namespace

BENCHDOCK_PLUGIN("matmul", "1.0.0", plugin) {
  plugin.add_op("multiply", "The product of two float32 matrices")
      .argument("a", bd::kind::tensor, "m rows of k")
      .argument("b", bd::kind::tensor, "k rows of n")
      .output("c", bd::kind::tensor, "m rows of n")
      .validate(require_matrices)
      .trials(4, make_trial)
      .tolerance(1e-4);
  plugin.add_impl("multiply", "reference", reference);
  plugin.add_case("product", "Multiplies two random matrices", time_product)
      .param("m", {64})
      .param("n", {64})
      .param("k", {64})
      .implementations("multiply");
}
