// Builds each case's graph and pipeline.
#include "control_flow/workloads.hpp"

#include "common/compute/philox_fill.hpp"
#include "common/pipeline/stages.hpp"
#include "control_flow/executors/tasks.hpp"
#include "control_flow/graph/builder.hpp"

namespace control_flow {

using pipeline::Stream;

namespace {

Spec integers(std::size_t count) { return {count, pipeline::type_of<std::int64_t>()}; }

}  // namespace

pipeline::FunctionPtr add_one(std::size_t width, Execution const& execution, bool forwards) {
  auto const body = [&](Builder& b, Values values) {
    if (forwards) return values;
    auto const one = b.constant(std::int64_t{1});
    for (auto& value : values) value = b.add(value, one);
    return values;
  };
  return to_function(trace(integers(width), body), execution);
}

Stream chain_of_maps(std::int64_t count, std::int64_t length,
                     pipeline::FunctionPtr const& function) {
  auto stream = pipeline::range(count);
  for (std::int64_t i = 0; i < length; ++i) stream = map(stream, function);
  return stream;
}

Stream map_fan_out(std::int64_t count, pipeline::FunctionPtr const& function) {
  Tuple const zeros(function->parameters().size(), Tensor::zeros(DType::int64, {&count, 1}));
  return map(from_tensor_slices(zeros), function);
}

Stream sequential(std::int64_t iterations, Execution const& execution) {
  auto const cond =
      trace(integers(2), [](Builder& b, Values const& v) { return Values{b.less(v[0], v[1])}; });
  auto const body = trace(integers(2), [](Builder& b, Values const& v) {
    return Values{b.add(v[0], b.constant(std::int64_t{1})), v[1]};
  });
  auto const loop = trace(integers(1), [&](Builder& b, Values const& x) {
    return Values{b.while_loop(cond, body, {b.constant(std::int64_t{0}), x[0]})[0]};
  });
  return map(pipeline::from_tensors({iterations}), to_function(loop, execution));
}

Stream parallel(Tensor const& input, std::int64_t parallel_iterations, int threads) {
  auto const square = trace(pipeline::row_spec({input.type()}), [](Builder& b, Values const& y) {
    return Values{b.multiply(y[0], b.transpose(y[0]))};
  });
  auto const mapped = trace({input.type()}, [&](Builder& b, Values const& x) {
    return b.map_fn(square, x, parallel_iterations);
  });
  return map(pipeline::from_tensors({input}), to_function(mapped, {.threads = threads}));
}

Tensor uniform_matrix(std::int64_t rows, std::int64_t columns, std::uint64_t seed, int threads) {
  auto matrix = Tensor::allocate(DType::float32, Axes{rows, columns});
  std::span<float> const all(matrix.mutable_data<float>(), matrix.size());
  auto const lane_size = 4 * (all.size() / 4 / threads + 1);  // A Philox block gives four floats.
  run_lanes(threads, threads, [=](std::size_t lane) {
    auto const rest = all.subspan(std::min(lane * lane_size, all.size()));
    compute::fill_uniform(seed, lane * lane_size / 4, 0,
                          rest.first(std::min(lane_size, rest.size())));
  });
  return matrix;
}

}  // namespace control_flow
