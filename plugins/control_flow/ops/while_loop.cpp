// Registers while_loop. The reference is a plain loop; the other implementations build a graph and
// run it on one of the executors.
#include "control_flow/executors/executor.hpp"
#include "control_flow/graph/builder.hpp"
#include "control_flow/ops/arguments.hpp"
#include "control_flow/registration.hpp"

namespace control_flow {
namespace {

namespace bd = benchdock;
using Integer = std::int64_t;

struct Loop {
  explicit Loop(bd::Arguments const& arguments)
      : values(read_values(arguments)), types(spec_of(values)) {
    for (auto& type : types) std::ranges::fill(type.shape, pipeline::varies);
    cond = typed("cond", types, {pipeline::type_of<bool>()}, read_function(arguments, "cond"));
    body = typed("body", types, types, read_function(arguments, "body"));
    settings.parallel_iterations = arguments.get<Integer>("parallel_iterations");
    if (arguments.has("maximum_iterations"))
      settings.maximum_iterations = arguments.get<Integer>("maximum_iterations");
  }

  Tuple values;
  Spec types;
  pipeline::FunctionPtr cond;
  pipeline::FunctionPtr body;
  LoopSettings settings;
};

void loop_plainly(bd::Call& call) {
  Loop loop(call);
  auto const cond = loop.cond->bind(false);
  auto const body = loop.body->bind(false);
  Tuple next(loop.values.size());
  Tensor goes_on;
  for (Integer done = 0; done < loop.settings.maximum_iterations.value_or(INT64_MAX); ++done) {
    cond->run(loop.values.data(), &goes_on);
    if (!goes_on.scalar<bool>()) break;
    body->run(loop.values.data(), next.data());
    std::swap(loop.values, next);
  }
  set_results(call, loop.values);
}

void loop_as_graph(bd::Call& call, Executor executor) {
  Loop const loop(call);
  auto const graph = trace(loop.types, [&](Builder& b, Values const& values) {
    return b.while_loop(graph_of(loop.cond), graph_of(loop.body), values, loop.settings);
  });
  set_results(call, run(*graph, loop.values, {executor, call.threads()}));
}

void make_loop_trial(bd::Trial& trial) {
  Integer const end = trial.index() == 0 ? 0 : trial.random().integer(5, 50);
  auto const start = trial.random().tensor<Integer>({1, 1}, 0, 1000);
  auto const body = [](Integer i, bd::Tensor<Integer const> sum) {
    return std::tuple(i + 1, bd::Array<Integer>({1, 1}, {sum[0] + i}));
  };
  trial.set("cond", bd::Function([end](Integer i, bd::AnyTensor) { return i < end; }))
      .set("body", bd::Function(body))
      .set("values", std::vector<bd::Value>{0, start});
  if (trial.index() == 2) trial.set("maximum_iterations", 3);
}

}  // namespace

void add_while_loop(bd::Plugin& plugin) {
  plugin.add_op("while_loop", "Applies body to the values while cond holds; cond is tested first")
      .argument("cond", bd::kind::function, "from the values to a bool scalar")
      .argument("body", bd::kind::function, "keeps the number, types and ranks of the values")
      .argument("values", bd::kind::tensor.list(), "at least one")
      .argument("maximum_iterations", bd::kind::integer.optional(), "reaching it is no error")
      .argument("parallel_iterations", bd::kind::integer,
                "the most in flight; it never changes a result", default_parallel_iterations)
      .output("results", bd::kind::tensor.list(), "the last values")
      .validate([](bd::Arguments const& arguments) {
        check_parallel_iterations(arguments);
        if (read_values(arguments).empty()) fail("values: expected at least one, got none");
      })
      .trials(3, make_loop_trial)
      .tolerance(0);
  plugin.add_impl("while_loop", "reference", loop_plainly);
  for (auto const& named : executors) {
    plugin.add_impl("while_loop", named.first,
                    [&named](bd::Call& call) { loop_as_graph(call, named.second); });
  }
}

}  // namespace control_flow
