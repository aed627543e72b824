// Registers cond and switch_case.
#include "control_flow/ops/arguments.hpp"
#include "control_flow/registration.hpp"

namespace control_flow {
namespace {

namespace bd = benchdock;
using Integer = std::int64_t;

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

}  // namespace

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

}  // namespace control_flow
