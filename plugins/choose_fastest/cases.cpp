// Registers the cases map_batch, skew and drift.
#include "choose_fastest/cases.hpp"

#include "choose_fastest/workloads.hpp"
#include "common/pipeline/drain.hpp"

namespace choose_fastest {
namespace {

namespace bd = benchdock;
using namespace pipeline;

/// Returns the values of the variant parameter `pipeline`: the two branches, then the two policies.
std::vector<std::string> pipelines(char const* first, char const* second) {
  return {first, second, "once", "adaptive"};
}

Stream build(Workload workload, std::string const& name, std::vector<std::string> const& names) {
  if (name == names[0] || name == names[1])
    return workload.branches[name == names[0] ? 0 : 1](workload.input);
  workload.settings.policy = name == "once" ? Policy::once : Policy::adaptive;
  return branch(workload.input, workload.branches, workload.settings);
}

/// Times passes over `output`, and checks that the numbers in its elements, in order, are
/// `expected(0)`, `expected(1)` and so on.
void measure_and_check(bd::State& state, Stream const& output, std::int64_t numbers_in_each,
                       std::function<std::int64_t(std::int64_t)> const& expected) {
  auto const outputs = state.get<std::int64_t>("outputs");
  Options const options{.optimize = state.get<bool>("optimize")};
  Drain drain(output, options);
  state.set_items(outputs);
  state.measure([&] { return drain.pass(outputs); });

  auto const cursor = output.open(options);
  std::int64_t count = 0;
  bool is_right = true;
  std::vector<Tuple> elements;
  for (auto left = outputs; left > 0; left -= block_rows, elements.clear()) {
    collect(*cursor, elements, std::min(left, block_rows));
    for (auto const& element : elements) {
      for (auto const number : std::span(element[0].data<std::int64_t>(), element[0].size())) {
        is_right &= number == expected(count++);
      }
    }
  }
  state.require(is_right && count == outputs * numbers_in_each,
                "every element comes once, in order");
  for (auto const* const name : {"chosen_branch", "trials"}) {
    if (auto const value = cursor->counter(name)) state.set_counter(name, *value);
  }
}

bd::Case& add_pass(bd::Case& added, bd::Values const& outputs,
                   std::vector<std::string> const& names) {
  return added.param("outputs", outputs, "the elements in a pass")
      .bounds(1)
      .param("optimize", {false}, "pull in blocks")
      .variants("pipeline", names, "a fixed branch, or a policy that chooses between them");
}

bd::Case& add_slowdown(bd::Case& added, int slowdown) {
  return added.param("slowdown", {slowdown}, "the slow branch's cost over the fast one's")
      .bounds(1, 1000);
}

}  // namespace

void add_cases(bd::Plugin& plugin) {
  auto const orders = pipelines("map_then_batch", "batch_then_map");
  auto const places = pipelines("first", "second");

  auto const time_map_batch = [orders](bd::State& state) {
    measure_and_check(state, build(map_batch(), state.get<std::string>("pipeline"), orders), 100,
                      [](std::int64_t i) { return i % 1'000'000 + 1; });
  };
  add_pass(plugin.add_case("map_batch", "Adds 1 and makes batches of 100, in either order",
                           time_map_batch),
           {10, 5000}, orders);

  auto const time_skew = [places](bd::State& state) {
    auto const workload = skew(state.get<std::string>("slow") == "first" ? 0 : 1,
                               state.get<std::int64_t>("slowdown"));
    measure_and_check(state, build(workload, state.get<std::string>("pipeline"), places), 1,
                      std::identity());
  };
  add_pass(
      add_slowdown(
          plugin
              .add_case("skew", "One branch is far slower, and so is the first element", time_skew)
              .param("slow", {"first", "second"}, "which branch is the slow one"),
          10),
      {5000}, places);

  auto const time_drift = [places](bd::State& state) {
    auto const workload =
        drift(state.get<std::int64_t>("outputs") / 2, state.get<std::int64_t>("slowdown"));
    measure_and_check(state, build(workload, state.get<std::string>("pipeline"), places), 1,
                      std::identity());
  };
  add_pass(
      add_slowdown(plugin.add_case("drift", "The branches swap speeds half way", time_drift), 4),
      {5000}, places);
}

}  // namespace choose_fastest
