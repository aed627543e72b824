// Declares an op of its own: the reference, the check, a case, and a second implementation.
#include <algorithm>
#include <benchdock/plugin.hpp>
#include <cmath>
#include <vector>

namespace bd = benchdock;

// The softmax of each row, with the exponentials held as Real.
template <class Real>
static void softmax(bd::Call& call, std::vector<Real>& row) {
  auto const logits = call.tensor<float const>("logits");
  auto const out = call.output<float>("probabilities", logits.shape());
  for (std::size_t start = 0; start < logits.size(); start += row.size()) {
    float const* const in = &logits[start];
    Real const largest = *std::max_element(in, in + row.size());
    Real sum = 0;
    for (std::size_t i = 0; i < row.size(); ++i) sum += row[i] = std::exp(in[i] - largest);
    for (std::size_t i = 0; i < row.size(); ++i) out[start + i] = static_cast<float>(row[i] / sum);
  }
}

static std::size_t columns(bd::Call const& call) { return call.any_tensor("logits").shape()[1]; }

// A float's exp overflows from 89 and is 0 below -104, unless the maximum is subtracted first.
static void make_trial(bd::Trial& trial) {
  double const centre = std::vector{0.0, 1000.0, -1000.0}[trial.index()];
  trial.set("logits", trial.random().tensor<float>({5, 131}, centre - 20, centre + 20));
}

static void time_rows(bd::State& state) {
  auto const logits =
      bd::Random(state.seed())
          .tensor<float>({state.get<std::int64_t>("rows"), state.get<std::int64_t>("columns")}, -10,
                         10);
  state.set_items(logits.size());
  state.measure(bd::OpCall("softmax.softmax").set("logits", logits));
}

BENCHDOCK_PLUGIN("softmax", "1.0.0", plugin) {
  plugin.add_op("softmax", "Turns each row of logits into probabilities")
      .argument("logits", bd::kind::tensor, "a float32 matrix")
      .output("probabilities", bd::kind::tensor, "of the same shape")
      .validate([](bd::Arguments const& arguments) {
        auto const shape = arguments.any_tensor("logits").shape();
        if (shape.size() != 2) arguments.refuse("logits must be a matrix, not " + to_string(shape));
      })
      .trials(3, make_trial)
      .tolerance(1e-3, 1e-30);

  plugin.add_impl("softmax", "reference", [](bd::Call& call) {
    std::vector<double> row(columns(call));
    softmax(call, row);
  });
  plugin.add_impl(
      "softmax", "workspace", [](bd::Call& call) { return std::vector<float>(columns(call)); },
      softmax<float>);

  plugin.add_case("rows", "Softmax of each row of a matrix", time_rows)
      .param("rows", {64})
      .param("columns", {16, 1024})
      .implementations("softmax.softmax");
}
