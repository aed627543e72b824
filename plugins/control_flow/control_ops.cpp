// Registers while_loop, map_fn, cond and switch_case, which take functions from any plugin.
#include "common/bridge/bridge.hpp"
#include "control_flow/executors/map_fn.hpp"
#include "control_flow/graph/builder.hpp"
#include "control_flow/registration.hpp"

namespace control_flow {
namespace {

namespace bd = benchdock;
using Integer = std::int64_t;

pipeline::Opaque read_function(bd::Arguments const& arguments, char const* name) {
  return bridge::from_sdk(arguments.get<bd::Function>(name), name);
}

Tuple read_values(bd::Arguments const& arguments) {
  return arguments.has("values") ? bridge::borrow(arguments.any_tensors("values")) : Tuple();
}

void set_results(bd::Call& call, Tuple const& results) {
  for (auto const& result : results) {
    auto const view = bridge::to_sdk(result);
    result.write_to(call.output("results", view.dtype(), view.shape()).data(), 0);
  }
}

void check_parallel_iterations(bd::Arguments const& arguments) {
  pipeline::check_setting("parallel_iterations", arguments.get<Integer>("parallel_iterations"), 1);
}

// ---- while_loop ----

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

// ---- map_fn ----

void map_slices(bd::Call& call, int threads) {
  auto const elements = bridge::borrow(call.any_tensors("elements"));
  auto const rows = count_rows(elements, "elements");
  auto function = read_function(call, "fn");
  auto const allocate = [&](Spec const& stacked) {
    std::vector<void*> memory;
    for (auto const& type : stacked)
      memory.push_back(call.output("mapped", bridge::to_sdk(type.dtype), type.shape).data());
    return memory;
  };
  if (rows > 0) {
    return map_rows(
        elements, rows,
        {[&] { return function; }, allocate, call.get<Integer>("parallel_iterations"), threads});
  }
  // Only a call can tell the types of an opaque function's results.
  Tuple zeros;
  Tuple results;
  for (auto const& type : row_spec(spec_of(elements)))
    zeros.push_back(Tensor::zeros(type.dtype, type.shape));
  function(zeros, results);
  allocate(stacked(spec_of(results), 0));
}

void make_map_trial(bd::Trial& trial) {
  Integer const rows = std::vector<Integer>{0, 1, 67}[trial.index()];
  auto const x = trial.random().tensor<float>({rows, 3});
  auto const k = trial.random().tensor<Integer>({rows}, 0, 2);
  auto const pick = [](bd::Tensor<float const> row, Integer column) {
    return std::tuple(row[column], row);
  };
  trial.set("fn", bd::Function(pick)).set("elements", std::vector<bd::Value>{x, k});
}

void add_map_fn(bd::Plugin& plugin) {
  plugin
      .add_op("map_fn",
              "Applies fn to each slice along the first axis, and stacks the results in order")
      .argument("fn", bd::kind::function,
                "from one slice of each tensor; with no slices, it is called once on zeros")
      .argument("elements", bd::kind::tensor.tuple(), "one or more, with one first axis")
      .argument("parallel_iterations", bd::kind::integer, "the most calls at once",
                default_parallel_iterations)
      .output("mapped", bd::kind::tensor.tuple(), "one for each of fn's results")
      .default_impl("threaded")
      .validate([](bd::Arguments const& arguments) {
        check_parallel_iterations(arguments);
        count_rows(bridge::borrow(arguments.any_tensors("elements")), "elements");
      })
      .trials(3, make_map_trial)
      .tolerance(0);
  plugin.add_impl("map_fn", "reference", [](bd::Call& call) { map_slices(call, 1); });
  plugin.add_impl("map_fn", "threaded", [](bd::Call& call) { map_slices(call, call.threads()); });
}

// ---- cond and switch_case ----

pipeline::Opaque pick_by_predicate(bd::Arguments const& arguments) {
  auto const predicate = bridge::borrow(arguments.any_tensor("predicate"));
  if (predicate.type() != pipeline::type_of<bool>()) {
    fail("predicate: expected a bool scalar, got {}", to_string(predicate.type()));
  }
  return read_function(arguments, predicate.scalar<bool>() ? "if_true" : "if_false");
}

pipeline::Opaque pick_by_index(bd::Arguments const& arguments) {
  auto const index = bridge::borrow(arguments.any_tensor("index"));
  if (!index.is_scalar() || !is_integer(index.dtype())) {
    fail("index: expected an integer scalar, got {}", to_string(index.type()));
  }
  auto const branches = arguments.get<std::vector<bd::Function>>("branches");
  if (branches.empty()) fail("branches: expected at least one, got none");
  auto const picked = pick_branch(index, branches.size() + (arguments.has("default") ? 1 : 0));
  if (picked == branches.size()) return read_function(arguments, "default");
  return bridge::from_sdk(branches[picked], fmt::format("branches[{}]", picked));
}

bd::Function adding(Integer number) {
  return [number](Integer x) { return x + number; };
}

bd::Op& finish_choice(bd::Plugin& plugin, bd::Op& op, char const* name,
                      pipeline::Opaque (*pick)(bd::Arguments const&)) {
  plugin.add_impl(name, "reference", [pick](bd::Call& call) {
    Tuple results;
    pick(call)(read_values(call), results);
    set_results(call, results);
  });
  return op
      .argument("values", bd::kind::tensor.list().optional(), "what the chosen function is given")
      .output("results", bd::kind::tensor.list(), "what it gives")
      .validate(pick)
      .tolerance(0);
}

void add_choices(bd::Plugin& plugin) {
  finish_choice(plugin,
                plugin.add_op("cond", "Runs one of two functions, and only that one")
                    .argument("predicate", bd::kind::tensor, "a bool scalar")
                    .argument("if_true", bd::kind::function, "runs if it is true")
                    .argument("if_false", bd::kind::function, "runs if it is false"),
                "cond", pick_by_predicate)
      .trials(2, [](bd::Trial& trial) {
        trial.set("predicate", trial.index() == 0)
            .set("if_true", adding(1))
            .set("if_false", adding(2))
            .set("values", {trial.random().integer(0, 1000)});
      });
  finish_choice(plugin,
                plugin.add_op("switch_case", "Runs one of several functions, and only that one")
                    .argument("index", bd::kind::tensor, "an integer scalar")
                    .argument("branches", bd::kind::function.list(), "at least one")
                    .argument("default", bd::kind::function.optional(),
                              "for an index out of range; else the last branch runs"),
                "switch_case", pick_by_index)
      .trials(8, [](bd::Trial& trial) {
        trial.set("index", trial.index() % 4 - 1)
            .set("branches", {adding(10), adding(20)})
            .set("values", {trial.random().integer(0, 1000)});
        if (trial.index() >= 4) trial.set("default", adding(30));
      });
}

}  // namespace

void add_control_ops(bd::Plugin& plugin) {
  add_while_loop(plugin);
  add_map_fn(plugin);
  add_choices(plugin);
}

}  // namespace control_flow
