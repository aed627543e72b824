// The inputs that every implementation of `add_n` is checked on.
#include "accumulate_n/ops.hpp"

namespace accumulate_n {
namespace {

namespace bd = benchdock;

struct Layout {
  std::vector<std::int64_t> shape;
  std::size_t count;
};

/// Returns shapes and input counts that are not multiples of any unrolling, and the smallest cases.
std::vector<Layout> const& layouts() {
  static std::vector<Layout> const all{{{1031}, 3}, {{9, 10}, 1}, {{7, 3, 13}, 2}, {{263}, 23},
                                       {{67}, 331}, {{}, 5},      {{0, 3}, 2},     {{1}, 8}};
  return all;
}

/// Sets random inputs. They are overlapping windows on one array, which is cheap to generate; the
/// worker runtime makes a separate copy of each.
void set_random(bd::Trial& trial, bd::DType dtype, bd::Shape shape, std::size_t count) {
  visit_element(dtype, [&]<class T>(T) {
    std::vector<T> terms(shape.count() + count);
    for (T& term : terms) term = random_term<T>(trial.random());
    std::vector<bd::AnyTensor> inputs(count);
    for (std::size_t k = 0; k < count; ++k) inputs[k] = {&terms[k], dtype, shape};
    trial.set("inputs", inputs);
  });
}

void each_layout_and_type(bd::Trial& trial) {
  auto const& layout = layouts()[trial.index() % layouts().size()];
  set_random(trial, dtypes[trial.index() / layouts().size()], layout.shape, layout.count);
}

/// Sets inputs that are large enough for an implementation to use threads.
void long_inputs(bd::Trial& trial) {
  auto const like = trial.like();
  set_random(trial, like ? like->any_tensors("inputs")[0].dtype() : dtypes[0], {70001}, 4);
}

/// Sets new random inputs with the type, shape and count of the call being timed, unless checking
/// them would take too long.
void like_the_timed_call(bd::Trial& trial) {
  auto const like = trial.like();
  if (!like) return;
  auto const inputs = like->any_tensors("inputs");
  if (inputs[0].size() * inputs.size() > (1U << 23U)) return;
  set_random(trial, inputs[0].dtype(), inputs[0].shape(), inputs.size());
}

/// Sets inputs in which each column tests one hazard: small terms lost to rounding, infinities,
/// NaN, or a partial sum that overflows float16.
void special_reals(bd::Trial& trial) {
  constexpr float inf = std::numeric_limits<float>::infinity();
  constexpr std::int64_t columns = 6;
  float const large = std::exp2(static_cast<float>(trial.random().integer(-2, 8)));
  float const half_ulp = large * (dtypes[trial.index()].code == BD_BFLOAT ? 0x1p-8F : 0x1p-11F);
  float const nan = std::numeric_limits<float>::quiet_NaN();
  float const first[columns] = {large, half_ulp, inf, inf, nan, 6e4F};
  float const middle[columns] = {half_ulp, half_ulp, large, large, large, 0};
  float const second[columns] = {half_ulp, half_ulp, large, large, large, 6e4F};
  float const last[columns] = {half_ulp, large, large, -inf, large, -6e4F};
  visit_element(dtypes[trial.index()], [&]<class T>(T) {
    std::vector<bd::Array<T>> inputs;
    for (float const* row : {first, second, middle, middle, middle, middle, middle, last}) {
      auto& input = inputs.emplace_back(bd::Shape{11, columns});
      for (std::size_t i = 0; i < input.size(); ++i) input[i] = T(row[i % columns]);
    }
    trial.set("inputs", inputs);
  });
}

}  // namespace

void add_trials(bd::Op& add_n) {
  add_n.trial(like_the_timed_call)
      .trials(std::ssize(dtypes) * std::ssize(layouts()), each_layout_and_type)
      .trials(4, special_reals)
      .trial(long_inputs);
}

}  // namespace accumulate_n
