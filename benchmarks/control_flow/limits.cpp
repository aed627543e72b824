// The executors beside their limits: a call through a pointer, and memcpy. The variants of a case
// do the same number of steps, so that any two can take turns and be compared.
#include <benchdock/plugin.hpp>

#include "../peak_memory.hpp"
#include "common/pipeline/drain.hpp"
#include "control_flow/executors/tasks.hpp"
#include "control_flow/workloads.hpp"

namespace control_flow {
namespace {

namespace bd = benchdock;
using pipeline::Drain;

constexpr std::int64_t steps = 500'000;

std::int64_t next_integer(std::int64_t x) { return x + 1; }

void measure_calls(bd::State& state) {
  auto* function = next_integer;
  std::int64_t x = 0;
  state.measure([&] {
    bd::keep(function);
    auto* const unknown = function;
    std::int64_t count = 0;
    for (std::int64_t i = 0; i < steps; ++i) count = unknown(count);
    x = count;
  });
  state.require(x == steps, "each call adds 1");
}

void measure_stream(bd::State& state, pipeline::Stream const& stream, bool optimize,
                    std::int64_t first) {
  Drain drain(stream, {.optimize = optimize});
  state.measure([&] { return drain.pass(); });
  state.require(collect(stream, {.optimize = optimize}, 1).at(0)[0] == Tensor(first),
                "each step adds 1");
}

void step(bd::State& state) {
  auto const work = state.get<std::string>("work");
  state.set_items(steps);
  if (work == "call") return measure_calls(state);
  if (work.ends_with("loop")) {
    auto const executor = work == "lowered_loop" ? Executor::inter_op : Executor::compiled;
    auto const before = peak_memory_bytes();
    measure_stream(state, sequential(steps, {executor, state.threads()}), false, steps);
    state.require(peak_memory_bytes() - before < 2e6,
                  "the memory does not grow with the iterations");
    return;
  }
  measure_stream(state, chain_of_maps(steps / 50, 50, add_one(1, {Executor::compiled})),
                 work == "optimized_map", 50);
}

void growth(bd::State& state) {
  auto const size = state.get<std::int64_t>("size");
  Execution execution{.threads = state.threads()};
  for (auto const& [name, executor] : executors) {
    if (state.get<std::string>("executor") == name) execution.executor = executor;
  }
  state.set_items(steps);
  if (state.get<std::string>("of") == "length") {
    measure_stream(state, chain_of_maps(steps / size, size, add_one(1, execution)), false, size);
  } else {
    measure_stream(state, map_fan_out(steps / size, add_one(size, execution)), false, 1);
  }
}

void bytes(bd::State& state) {
  constexpr std::int64_t rows = 100;
  auto const columns = state.get<std::int64_t>("columns");
  double const moved = 2.0 * sizeof(float) * rows * static_cast<double>(columns);
  state.need_memory(1.05 * moved);
  state.set_bytes(moved);
  int const threads = state.threads();
  auto input = uniform_matrix(rows, columns, state.seed(), threads);
  auto output = Tensor::zeros(input.dtype(), input.shape());
  bool const copies = state.get<std::string>("work") == "memcpy";
  if (copies) {
    state.measure([&] {
      run_lanes(threads, threads, [&](std::int64_t lane) {
        auto const first = input.bytes() * lane / threads;
        std::memcpy(output.mutable_data<char>() + first, input.data<char>() + first,
                    input.bytes() * (lane + 1) / threads - first);
      });
    });
  } else if (state.get<std::string>("work") == "map_fn_and_input") {
    state.measure([&] {
      input = {};
      input = uniform_matrix(rows, columns, state.seed(), threads);
      return parallel(input, 10, threads).open({.optimize = true})->next(&output);
    });
  } else {
    state.measure([&, stream = parallel(input, 10, threads)] {
      return stream.open({.optimize = true})->next(&output);
    });
  }
  float const last = input.data<float>()[input.size() - 1];
  state.require(output.data<float>()[input.size() - 1] == (copies ? last : last * last),
                "the last element is right");
  state.set_counter("memory_over_input_and_output", peak_memory_bytes() / moved);
  state.require(peak_memory_bytes() < 1.05 * moved + 3e7,
                "it needs only its input, its output and 5%");
}

}  // namespace
}  // namespace control_flow

BENCHDOCK_PLUGIN("control_flow_limits", "1.0.0", plugin) {
  plugin.add_case("step", "500000 calls, loop iterations or map stages", control_flow::step)
      .param("against", {"any"}, "only tells one comparison's instances from another's")
      .open()
      .variants("work", {"call", "compiled_loop", "lowered_loop", "compiled_map", "optimized_map"});
  plugin
      .add_case("growth", "500000 additions, in chains or tuples of some size",
                control_flow::growth)
      .param("of", {"length", "width"})
      .param("executor", {"single_threaded", "inter_op", "compiled"})
      .variants("size", {10, 50});
  plugin
      .add_case("bytes", "The case control_flow/parallel, and memcpy on as many threads",
                control_flow::bytes)
      .param("columns", {10'000'000})
      .variants("work", {"memcpy", "map_fn"})
      .also({"map_fn_and_input"});
}
