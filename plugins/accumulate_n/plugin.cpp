// The accumulate_n plugin and its cases.
#include "accumulate_n/ops.hpp"
#include "accumulate_n/step/step.hpp"
#include "common/compute/philox_fill.hpp"
#include "common/compute/vector_target.hpp"

namespace accumulate_n {
namespace {

namespace bd = benchdock;

// These names are in the order of the enums Order and Method.
std::vector<std::string> order_names() {
  return {"replicated", "unordered", "ordered", "reversed"};
}
std::vector<std::string> method_names() { return {"add_n", "first", "merge", "shape"}; }

template <class Enum>
Enum read_choice(bd::State const& state, char const* name, std::vector<std::string> const& names) {
  return static_cast<Enum>(std::ranges::find(names, state.get<std::string>(name)) - names.begin());
}

/// Returns the total bytes of the inputs and the sum.
double bytes_of(bd::State const& state) {
  return state.get<double>("size") * (state.get<double>("inputs") + 1) * sizeof(float);
}

/// Declares the memory that the case needs, allowing 512 bytes of bookkeeping for each array.
void need_memory(bd::State& state) {
  state.need_memory(bytes_of(state) + state.get<double>("inputs") * 512);
}

void measure_add_n(bd::State& state) {
  need_memory(state);
  std::vector<bd::Array<float>> inputs;
  for (std::uint64_t k = 0; k < state.get<std::uint64_t>("inputs"); ++k) {
    auto& input = inputs.emplace_back(bd::Shape{state.get<std::int64_t>("size")});
    compute::fill_uniform(state.seed(), 0, k, {input.data(), input.size()});
  }
  state.set_bytes(bytes_of(state));
  state.set_fact("cpu.vectors", compute::vector_target());
  state.measure(bd::OpCall("accumulate_n.add_n").set("inputs", inputs));
}

void check_step(bd::State& state, StepOptions const& options, std::uint64_t seed,
                std::span<float const> sum) {
  // The tolerance covers the rounding of any order of addition, and the vectorised tanh's error.
  auto const count = static_cast<double>(options.inputs);
  bd::Tolerance const tolerance{.relative = count * 0x1p-24, .absolute = count * 1e-6};
  auto const expected = expected_sum(options, seed);
  for (std::size_t i = 0; i < sum.size(); ++i) {
    if (bd::is_close(expected[i], sum[i], tolerance)) continue;
    state.require(false, bd::describe_mismatch("sum", {std::ssize(sum)}, i,
                                               static_cast<float>(expected[i]), sum[i]));
  }
}

void measure_step(bd::State& state) {
  need_memory(state);
  StepOptions const options{.order = read_choice<Order>(state, "order", order_names()),
                            .method = read_choice<Method>(state, "method", method_names()),
                            .size = state.get<std::size_t>("size"),
                            .inputs = state.get<std::size_t>("inputs"),
                            .threads = state.threads(),
                            .seed = state.seed()};
  Step step(options);
  // Each step has its own seed, so that a stale buffer cannot hold the right sum.
  std::uint64_t seed = state.seed();
  auto sum = step.run(seed);
  state.set_items(options.inputs);
  state.set_fact("cpu.vectors", compute::vector_target());
  state.measure([&] { sum = step.run(++seed); });
  state.set_metric("peak_bytes", step.peak_bytes(), bd::Better::lower, "B");
  check_step(state, options, seed, sum);
}

void add_cases(bd::Plugin& plugin) {
  plugin.add_case("add_n", "Adds ready-made float32 arrays", measure_add_n)
      .param("size", {128, 16384}, "the elements of each array")
      .bounds(0)
      .param("inputs", {10, 300}, "how many arrays")
      .bounds(1)
      .implementations("accumulate_n.add_n");

  plugin
      .add_case("step", "Produces vectors as tasks, and adds them at the end or on arrival",
                measure_step)
      .param("order", order_names(), "how the inputs depend on each other, and are listed")
      .param("size", {128, 16384}, "the elements of each vector")
      .bounds(0)
      .param("inputs", {1, 10, 100, 300}, "how many vectors")
      .bounds(1)
      .variants("method", method_names(),
                "adding starts when all inputs exist, the list's first does, any does, or at once");
}

}  // namespace
}  // namespace accumulate_n

BENCHDOCK_PLUGIN("accumulate_n", BENCHDOCK_VERSION, plugin) {
  plugin.set_doc("Sums of many tensors, all at once or as they arrive");
  accumulate_n::add_add_n(plugin);
  accumulate_n::add_accumulate(plugin);
#ifdef BENCHDOCK_WITH_CUDA
  accumulate_n::add_cuda(plugin);
#endif
  accumulate_n::add_cases(plugin);
}
