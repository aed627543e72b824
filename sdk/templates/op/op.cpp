// Declares an op for candidates to compete on: the Euclidean length of each row of a matrix.
#include <benchdock/plugin.hpp>
#include <cmath>

namespace bd = benchdock;

// The reference need not be fast, only plainly right.
static void reference(bd::Call& call) {
  auto const x = call.tensor<float const>("x");
  auto const lengths = call.output<float>("lengths", {x.shape()[0]});
  auto const columns = static_cast<std::size_t>(x.shape()[1]);
  for (std::size_t row = 0; row < lengths.size(); ++row) {
    double sum = 0;
    for (std::size_t i = row * columns; i < (row + 1) * columns; ++i) sum += double{x[i]} * x[i];
    lengths[row] = static_cast<float>(std::sqrt(sum));
  }
}

// Trials are small, and have the awkward shapes.
static void make_trial(bd::Trial& trial) {
  std::int64_t const columns[] = {1, 7, 8, 33, 131};
  trial.set("x", trial.random().tensor<float>({3, columns[trial.index()]}, -1, 1));
}

// The input must come from state.seed(), so that other seeds give inputs that no candidate has
// seen.
static void time_rows(bd::State& state) {
  auto const x =
      bd::Random(state.seed())
          .tensor<float>({state.get<std::int64_t>("rows"), state.get<std::int64_t>("columns")}, -1,
                         1);
  state.set_items(x.size());
  state.measure(bd::OpCall("my_plugin.lengths").set("x", x));
}

BENCHDOCK_PLUGIN("my_plugin", "0.1.0", plugin) {
  plugin.add_op("lengths", "The Euclidean length of each row")
      .argument("x", bd::kind::tensor, "a float32 matrix")
      .output("lengths", bd::kind::tensor, "one for each row")
      .validate([](bd::Arguments const& given) {
        if (given.any_tensor("x").shape().size() != 2) given.refuse("x must be a matrix");
      })
      .trials(5, make_trial)
      // These values are fair at every shape that is timed: large, tiny, and mixed.
      .values("x", 1e12, 1e15)
      .values("x", -1e-12, 1e-12)
      .magnitudes("x", 1e-6, 1e6)
      .tolerance(1e-4);
  plugin.add_impl("lengths", "reference", reference);

  plugin.add_case("rows", "Lengths of the rows of a random matrix", time_rows)
      .param("rows", {16, 256})
      .param("columns", {100, 1024})
      .implementations("my_plugin.lengths");
}
