// The inputs that every implementation of `sample` is checked on.
#include <limits>

#include "truncated_normal/op.hpp"

namespace truncated_normal {
namespace {

namespace bd = benchdock;

constexpr double inf = std::numeric_limits<double>::infinity();

// Distributions on which samplers are known to go wrong.
constexpr Distribution hard[] = {
    {0, 1, -2, 2},       {0, 1, 0.5, 1.25}, {0, 1, 2, inf},      {0, 1, -inf, -4},
    {0, 1, 10, 11},      {0, 1, 38, inf},   {0, 1, -1e-6, 1e-6}, {0, 1e-3, -2, 2},
    {1000, 1, 0.1, 0.2}, {1e5, 1, -1, 0},   {3, 1, -1e-4, 0},
};

void set_call(bd::Trial& trial, bd::Shape shape) {
  auto const like = trial.like();
  auto const* const either = trial.index() % 2 == 0 ? "float32" : "float64";
  trial.set("shape", shape)
      .set("dtype", like ? like->get<std::string>("dtype") : either)
      .set("seed", trial.random().integer(0, std::numeric_limits<std::int64_t>::max()));
}

/// Sets the distribution, scaled by a random factor so that a cached answer cannot pass.
void set_distribution(bd::Trial& trial, Distribution const& given) {
  double const stretch = std::exp2(trial.random().uniform(-4, 4));
  trial.set("mean", given.mean * stretch)
      .set("stddev", given.stddev * stretch)
      .set("min", given.min * stretch)
      .set("max", given.max * stretch);
}

void hard_interval(bd::Trial& trial) {
  set_call(trial, {3001});
  set_distribution(trial, hard[trial.index()]);
}

/// Draws enough samples to reveal a standard deviation that is 3% off.
void many_samples(bd::Trial& trial) {
  set_call(trial, {3, 40001});
  set_distribution(trial, {1, 1, -inf, inf});
}

/// Sets parameters that vary by row, by element, and along different numbers of axes.
void varied_parameters(bd::Trial& trial) {
  std::vector<std::int64_t> const shape{7, 13, 37};
  auto const leading = [&](std::int64_t axes) { return bd::Shape(shape.data(), axes); };
  auto& random = trial.random();
  std::int64_t const axes = trial.index() + 1;
  set_call(trial, shape);
  trial.set("mean", random.tensor<float>(leading(axes), -6, 6))
      .set("stddev", random.tensor<float>(leading(1), 0.25, 2))
      .set("min", random.tensor<float>(leading(axes), -3, 0.5))
      .set("max", random.tensor<float>(leading(std::min<std::int64_t>(axes, 2)), 0.75, 3));
}

void few_samples(bd::Trial& trial) {
  set_call(trial, {trial.index(), 3});
  set_distribution(trial, {0, 1, 1, 1.5});
}

}  // namespace

void add_trials(bd::Op& op) {
  op.trials(std::size(hard), hard_interval)
      .trial(many_samples)
      .trials(3, varied_parameters)
      .trials(2, few_samples);
}

}  // namespace truncated_normal
