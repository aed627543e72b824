// Cases that show the framework's own costs.
#include <benchdock/plugin.hpp>
#include <cstdlib>

#include "bodies.hpp"

namespace bd = benchdock;

BENCHDOCK_PLUGIN("framework", "1.0.0", plugin) {
  plugin
      .add_case("loop", "The measuring loop alone", [](bd::State& state) { state.measure([] {}); })
      .param("copy", {1});

  plugin
      .add_case("chain", "One of a suite",
                [](bd::State& state) {
                  state.measure([x = state.seed(), steps = steps_for_each_case *
                                                           state.get<std::int64_t>("n")]() mutable {
                    return x = multiply_along(x, steps);
                  });
                })
      .param("n", {1});

  plugin.add_op("copy", "Copies one element")
      .argument("x", bd::kind::tensor, "")
      .output("y", bd::kind::tensor, "")
      .trial([](bd::Trial& trial) { trial.set("x", trial.random().tensor<float>({1})); })
      .tolerance(0);
  plugin.add_impl("copy", "reference", [](bd::Call& call) {
    auto const x = call.tensor<float const>("x");
    call.output<float>("y", x.shape())[0] = x[0];
  });
  plugin.add_op("length", "Counts the elements")
      .argument("x", bd::kind::tensor, "")
      .output("count", bd::kind::tensor, "")
      .trial([](bd::Trial& trial) { trial.set("x", trial.random().tensor<float>({3})); })
      .tolerance(0);
  plugin.add_impl("length", "reference", [](bd::Call& call) {
    call.output<std::uint64_t>("count", {1})[0] = call.any_tensor("x").size();
  });
  plugin.add_case("call", "An op call through the C boundary", [](bd::State& state) {
    bd::Array<float> const x({1});
    bd::OpCall call("framework.copy");
    call.set("x", x);
    state.measure([&] { call.run(); });
  });

  char const* const extra = std::getenv("EXTRA_CASES");
  for (auto i = extra != nullptr ? std::strtol(extra, nullptr, 10) : 0; i > 0; --i) {
    plugin.add_case("extra" + std::to_string(i), "", [](bd::State& state) { state.measure([] {}); })
        .param("size", {1, 2, 3});
  }
}
