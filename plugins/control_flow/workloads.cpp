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

/// The loop has `count` variables. The first is x, the second is i, and all but x start at 0.
/// `step` changes them before i is raised, and the last one is the result.
Stream through_loop(std::int64_t iterations, Execution const& execution, std::size_t count,
                    std::function<Values(Builder&, Values const&)> const& step) {
  auto const cond = trace(integers(count),
                          [](Builder& b, Values const& v) { return Values{b.less(v[1], v[0])}; });
  auto const body = trace(integers(count), [&](Builder& b, Values const& v) {
    auto next = step(b, v);
    next[1] = b.add(v[1], b.constant(std::int64_t{1}));
    return next;
  });
  auto const loop = trace(integers(1), [&](Builder& b, Values initial) {
    initial.resize(count, b.constant(std::int64_t{0}));
    return Values{b.while_loop(cond, body, initial).back()};
  });
  return map(pipeline::from_tensors({iterations}), to_function(loop, execution));
}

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
  return through_loop(iterations, execution, 2, [](Builder&, Values const& v) { return v; });
}

Stream recurrence(std::int64_t iterations, Execution const& execution) {
  return through_loop(iterations, execution, 3, [](Builder& b, Values v) {
    v[2] = b.add(b.square(v[2]), v[1]);
    return v;
  });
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
