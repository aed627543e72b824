// Registers the plugin's cases.
#include "common/pipeline/drain.hpp"
#include "common/pipeline/stages.hpp"
#include "common/pipeline/stats.hpp"
#include "control_flow/registration.hpp"
#include "control_flow/workloads.hpp"

namespace control_flow {
namespace {

namespace bd = benchdock;
using pipeline::Drain;
using pipeline::Options;
using pipeline::Stream;

constexpr std::int64_t pass_length = 10'000;

Options options_of(bd::State& state) { return {.optimize = state.get<bool>("optimize")}; }

Execution execution_of(bd::State& state) {
  Execution execution{Executor::single_threaded, state.threads()};
  for (auto const& [name, executor] : executors) {
    if (state.get<std::string>("executor") == name) execution.executor = executor;
  }
  return execution;
}

bool forwards(bd::State& state) { return state.get<std::string>("executor") == "short_circuit"; }

/// Times passes over the stream, and checks that each part of element i equals `expected(i)`.
void measure_and_check(bd::State& state, Stream const& stream, Options const& options,
                       std::function<std::int64_t(std::int64_t)> const& expected) {
  Drain drain(stream, options);
  state.set_items(stream.length());
  state.measure([&] { return drain.pass(); });

  auto const found = collect(stream, options);
  bool is_right = std::ssize(found) == stream.length();
  for (std::int64_t i = 0; i < std::ssize(found); ++i) {
    is_right &= std::ranges::count(found[i], Tensor(expected(i))) == std::ssize(found[i]);
  }
  state.require(is_right, "every element has its expected value");
}

void time_chain(bd::State& state) {
  auto const length = state.get<std::int64_t>("length");
  auto const stream =
      chain_of_maps(pass_length, length, add_one(1, execution_of(state), forwards(state)));
  measure_and_check(state, stream, options_of(state),
                    [added = forwards(state) ? 0 : length](auto i) { return i + added; });
}

void time_fan_out(bd::State& state) {
  auto const stream = map_fan_out(
      pass_length, add_one(state.get<std::size_t>("width"), execution_of(state), forwards(state)));
  measure_and_check(state, stream, options_of(state),
                    [added = forwards(state) ? 0 : 1](auto) { return added; });
}

void time_stats(bd::State& state) {
  using namespace pipeline;
  auto const stream = take(
      parallel_map(repeat(range(1000)), add_one(1, {.threads = state.threads()}), 32), pass_length);
  Stats stats;
  auto options = options_of(state);
  if (state.get<bool>("stats")) options.stats = &stats;
  measure_and_check(state, stream, options, [](auto i) { return i % 1000 + 1; });

  auto const stages = stats.stages();
  state.require(stages.size() == (options.stats != nullptr ? 4 : 0), "each stage is recorded");
  for (auto const& [name, count, latency] : stages) {
    state.require(count >= pass_length, "each stage counts its elements");
    state.set_counter(name.substr(0, name.find('(')) + "_latency_ns",
                      static_cast<double>(latency.count()) / static_cast<double>(count));
  }
}

void time_sequential(bd::State& state) {
  auto const iterations = state.get<std::int64_t>("iterations");
  measure_and_check(state, sequential(iterations, execution_of(state)), options_of(state),
                    [&](auto) { return iterations; });
}

void time_recurrence(bd::State& state) {
  auto const iterations = state.get<std::int64_t>("iterations");
  std::uint64_t y = 0;
  for (std::int64_t i = 0; i < iterations; ++i) y = y * y + i;
  measure_and_check(state, recurrence(iterations, execution_of(state)), options_of(state),
                    [&](auto) { return static_cast<std::int64_t>(y); });
}

void time_parallel(bd::State& state) {
  auto const rows = state.get<std::int64_t>("rows");
  auto const columns = state.get<std::int64_t>("columns");
  double const bytes =
      2.0 * sizeof(float) * static_cast<double>(rows) * static_cast<double>(columns);
  // More memory is needed without `optimize`: each row in flight has its own result, and the
  // previous pass's output is freed late.
  state.need_memory(bytes * (state.get<bool>("optimize") ? 1.05 : 1.6));
  auto const input = uniform_matrix(rows, columns, state.seed(), state.threads());
  auto const stream =
      parallel(input, state.get<std::int64_t>("parallel_iterations"), state.threads());
  auto const options = options_of(state);
  Tensor output;  // Kept from pass to pass, so that its memory can be reused.
  state.set_items(1);
  state.set_bytes(bytes);
  state.measure([&] { return stream.open(options)->next(&output); });

  std::span const numbers(input.data<float>(), input.size());
  state.require(output.type() == input.type() &&
                    std::equal(numbers.begin(), numbers.end(), output.data<float>(),
                               [](float x, float y) { return x * x == y; }),
                "the output is the square of the input");
}

bd::Case& add_executors(bd::Case& added, bool optimizes, bool has_short_circuit) {
  std::vector<std::string> names;
  for (auto const& executor : executors) names.emplace_back(executor.first);
  if (has_short_circuit) names.emplace_back("short_circuit");
  return added
      .param("optimize", {optimizes}, "fuse maps, pull in blocks, and take shortcuts through loops")
      .variants("executor", names,
                has_short_circuit ? "what runs the function; short_circuit maps the identity"
                                  : "what runs the function");
}

}  // namespace

void add_cases(bd::Plugin& plugin) {
  add_executors(plugin.add_case("chain_of_maps", "10000 integers through maps of x + 1", time_chain)
                    .param("length", {0, 1, 2, 5, 10, 20, 50}, "the number of maps")
                    .bounds(0, 1000),
                false, true);
  add_executors(plugin
                    .add_case("map_fan_out", "10000 tuples through one map of x + 1 on each part",
                              time_fan_out)
                    .param("width", {1, 2, 5, 10, 20, 50, 100}, "the parts of a tuple")
                    .bounds(1, 1000),
                false, true);
  plugin.add_case("map_stats", "10000 integers through x + 1 with 32 parallel calls", time_stats)
      .param("optimize", {false}, "compile the function")
      .variants("stats", {false, true}, "count each stage's elements and time them");
  add_executors(plugin
                    .add_case("sequential", "One element x through: i = 0; while i < x, i += 1",
                              time_sequential)
                    .param("iterations", {100'000})
                    .bounds(0),
                true, false);
  add_executors(plugin
                    .add_case("recurrence", "One element x through: while i < x, y = y * y + i",
                              time_recurrence)
                    .param("iterations", {100'000})
                    .bounds(0),
                true, false);
  plugin
      .add_case("parallel", "One float32 matrix through map_fn of y * transpose(y)", time_parallel)
      .param("rows", {100})
      .bounds(0)
      .param("columns", {100'000})
      .bounds(0)
      .param("optimize", {true}, "compile the function")
      .variants("parallel_iterations", {1, 10}, "the most rows in flight")
      .bounds(1);
}

}  // namespace control_flow
