// Implements Builder's nodes that contain subgraphs: loops, conditions and map_fn.
#include "control_flow/graph/builder.hpp"

namespace control_flow {
namespace {

using pipeline::type_of;

void check_takes(Node const& node, std::string const& role, GraphPtr const& graph,
                 Spec const& given) {
  if (!graph) fail("node \"{}\": {} is missing", node.name, role);
  if (fits(given, graph->parameters)) return;
  fail("node \"{}\": {} takes {}, and is given {}", node.name, role, to_string(graph->parameters),
       to_string(given));
}

void check_parallel_iterations(Node& node, std::int64_t count) {
  pipeline::check_setting(fmt::format("node \"{}\": parallel_iterations", node.name).c_str(), count,
                          1);
  node.parallel_iterations = count;
}

Spec with_count(Spec parameters) {
  parameters.push_back(type_of<std::int64_t>());
  return parameters;
}

/// Wraps a loop's cond to take an iteration count as an extra value. Once the count reaches
/// `limit`, the result is false and the original cond is not run.
GraphPtr limited_cond(GraphPtr const& cond, std::int64_t limit) {
  auto const stop =
      trace(cond->parameters, [](Builder& b, Values const&) { return Values{b.constant(false)}; });
  return trace(with_count(cond->parameters), [&](Builder& b, Values const& x) {
    return b.cond(b.less(x.back(), b.constant(limit)), cond, stop, {x.begin(), x.end() - 1});
  });
}

/// Wraps a loop's body to take an iteration count as an extra value, and add 1 to it.
GraphPtr counting_body(GraphPtr const& body) {
  return trace(with_count(body->parameters), [&](Builder& b, Values const& x) {
    auto results = b.call(body, {x.begin(), x.end() - 1});
    results.push_back(b.add(x.back(), b.constant(std::int64_t{1})));
    return results;
  });
}

}  // namespace

std::size_t pick_branch(Tensor const& selector, std::size_t branches) {
  std::uint64_t index = selector.scalar<bool>() ? 1 : 0;
  visit_integer(selector.dtype(),
                [&]<class T>(T) { index = static_cast<std::uint64_t>(+selector.scalar<T>()); });
  return index < branches ? index : branches - 1;
}

Values Builder::while_loop(GraphPtr cond, GraphPtr body, Values const& values,
                           LoopSettings const& settings) {
  auto node = start(Op::while_loop, values);
  check_parallel_iterations(node, settings.parallel_iterations);
  if (values.empty()) fail("node \"{}\": expected at least one value, got none", node.name);
  check_takes(node, "body", body, types(values));
  check_takes(node, "cond", cond, body->parameters);
  if (cond->result_types() != Spec{type_of<bool>()}) {
    fail("node \"{}\": expected cond to give [bool], got {}", node.name,
         to_string(cond->result_types()));
  }
  if (!fits(body->result_types(), body->parameters)) {
    fail("node \"{}\": expected body to keep the types {}, got {}", node.name,
         to_string(body->parameters), to_string(body->result_types()));
  }
  // A limit becomes an extra loop variable, so that the executors need no support for limits.
  if (settings.maximum_iterations) {
    cond = limited_cond(cond, *settings.maximum_iterations);
    body = counting_body(body);
    node.inputs.push_back(constant(std::int64_t{0}).id);
  }
  node.graphs = {std::move(cond), body};
  auto results = append(std::move(node), body->parameters);
  results.resize(values.size());
  return results;
}

Values Builder::map_fn(GraphPtr function, Values const& elements,
                       std::int64_t parallel_iterations) {
  auto node = start(Op::map_fn, elements);
  check_parallel_iterations(node, parallel_iterations);
  auto const rows =
      pipeline::count_rows(types(elements), fmt::format("node \"{}\": elements", node.name));
  check_takes(node, "fn", function, row_spec(types(elements)));
  auto const outputs = stacked(function->result_types(), rows);
  node.graphs = {std::move(function)};
  return append(std::move(node), outputs);
}

Values Builder::select(Node node, Values const& values) {
  for (auto const value : values) node.inputs.push_back(id(value));
  Spec outputs;
  for (std::size_t i = 0; i < node.graphs.size(); ++i) {
    check_takes(node, fmt::format("branch {}", i), node.graphs[i], types(values));
    auto results = node.graphs[i]->result_types();
    if (i == 0) outputs = results;
    // Branches may give different lengths, as only one of them runs.
    for (std::size_t r = 0; r < std::min(results.size(), outputs.size()); ++r) {
      auto& shape = outputs[r].shape;
      for (std::size_t axis = 0; axis < std::min(shape.size(), results[r].shape.size()); ++axis) {
        if (shape[axis] != results[r].shape[axis]) shape[axis] = pipeline::varies;
      }
    }
    if (!fits(results, outputs)) {
      fail("node \"{}\": expected branch {} to give {} like the first, got {}", node.name, i,
           to_string(node.graphs[0]->result_types()), to_string(results));
    }
  }
  return append(std::move(node), outputs);
}

Values Builder::cond(Value predicate, GraphPtr if_true, GraphPtr if_false, Values const& values) {
  if (next_name_.empty()) next_name_ = fmt::format("cond_{}", graph_.nodes.size());
  auto node = start(Op::switch_case, {predicate});
  if (type(predicate) != type_of<bool>()) {
    fail("node \"{}\": expected a predicate that is a bool scalar, got {}", node.name,
         to_string(type(predicate)));
  }
  node.graphs = {std::move(if_false), std::move(if_true)};
  return select(std::move(node), values);
}

Values Builder::switch_case(Value index, std::vector<GraphPtr> branches, GraphPtr otherwise,
                            Values const& values) {
  auto node = start(Op::switch_case, {index});
  if (!type(index).is_scalar() || !is_integer(type(index).dtype)) {
    fail("node \"{}\": expected an index that is an integer scalar, got {}", node.name,
         to_string(type(index)));
  }
  if (branches.empty()) fail("node \"{}\": expected at least one branch, got none", node.name);
  node.graphs = std::move(branches);
  if (otherwise) node.graphs.push_back(std::move(otherwise));
  return select(std::move(node), values);
}

}  // namespace control_flow
