// Implements Builder's bookkeeping, and the nodes that contain no subgraph.
#include "control_flow/graph/builder.hpp"

#include <algorithm>

#include "control_flow/kernels/layout.hpp"
#include "control_flow/kernels/loops.hpp"

namespace control_flow {
namespace {

void check_served(Node const& node, DType from, DType to) {
  if (find_loop(node.op, from, to) != nullptr) return;
  fail("node \"{}\": expected {}, got {}", node.name,
       node.op == Op::tanh ? "float32 or float64" : "booleans, integers, float32 or float64",
       to_string(find_loop(Op::cast, from, from) != nullptr ? to : from));
}

}  // namespace

Builder::Builder(Spec const& parameters) : graph_{.parameters = parameters, .types = parameters} {}

Values Builder::arguments() const {
  Values values;
  for (int i = 0; i < std::ssize(graph_.parameters); ++i) values.push_back({this, i});
  return values;
}

Builder& Builder::named(std::string name) {
  next_name_ = std::move(name);
  return *this;
}

int Builder::id(Value value) const {
  if (value.builder != this) fail("a value of another graph was used; pass it as an argument");
  return value.id;
}

Spec Builder::types(Values const& values) const {
  Spec spec;
  for (auto const value : values) spec.push_back(type(value));
  return spec;
}

Node Builder::start(Op op, Values const& inputs) {
  constexpr char const* names[] = {"add",        "multiply",    "less",     "tanh",
                                   "cast",       "transpose",   "constant", "call",
                                   "while_loop", "switch_case", "map_fn"};
  Node node{op, std::exchange(next_name_, {})};
  if (node.name.empty())
    node.name = fmt::format("{}_{}", names[static_cast<int>(op)], graph_.nodes.size());
  for (auto const input : inputs) {
    if (input.builder != this) {
      fail("node \"{}\": input {} is a value of another graph; pass it as an argument", node.name,
           node.inputs.size());
    }
    node.inputs.push_back(input.id);
  }
  return node;
}

Values Builder::append(Node node, Spec const& outputs) {
  Values values;
  for (auto const& output : outputs) {
    values.push_back({this, node.outputs.emplace_back(graph_.types.size())});
    graph_.types.push_back(output);
  }
  graph_.nodes.push_back(std::move(node));
  return values;
}

Value Builder::constant(Tensor value) {
  auto node = start(Op::constant, {});
  Spec const outputs{value.type()};
  node.constant = std::move(value);
  return append(std::move(node), outputs)[0];
}

Value Builder::binary(Op op, Value x, Value y) {
  auto node = start(op, {x, y});
  auto const dtype = type(x).dtype;
  if (dtype != type(y).dtype) {
    fail("node \"{}\": expected operands of one dtype, got {} and {}; cast one of them", node.name,
         to_string(dtype), to_string(type(y).dtype));
  }
  check_served(node, dtype, dtype);
  Type const output{op == Op::less ? DType::boolean : dtype,
                    broadcast_shape(node, type(x).shape, type(y).shape)};
  return append(std::move(node), {output})[0];
}

Value Builder::tanh(Value x) {
  auto node = start(Op::tanh, {x});
  check_served(node, type(x).dtype, type(x).dtype);
  return append(std::move(node), {type(x)})[0];
}

Value Builder::cast(Value x, DType to) {
  auto node = start(Op::cast, {x});
  if (type(x).dtype == to) return x;
  check_served(node, type(x).dtype, to);
  return append(std::move(node), {{to, type(x).shape}})[0];
}

Value Builder::transpose(Value x) {
  auto node = start(Op::transpose, {x});
  Type output = type(x);
  if (output.shape.size() < 2) return x;
  std::ranges::reverse(output.shape);
  return append(std::move(node), {output})[0];
}

Values Builder::call(pipeline::FunctionPtr function, Values const& arguments) {
  auto node = start(Op::call, arguments);
  function->check_takes(types(arguments), fmt::format("node \"{}\"", node.name).c_str());
  auto const& results = function->results();
  node.function = std::move(function);
  return append(std::move(node), results);
}

Values Builder::copy(Graph const& from, Node node, Values const& inputs) {
  auto const outputs = from.types_of(std::exchange(node.outputs, {}));
  node.inputs = start(node.op, inputs).inputs;
  return append(std::move(node), outputs);
}

Values Builder::call(GraphPtr const& graph, Values const& arguments) {
  auto const name = start(Op::call, arguments).name;
  if (!fits(types(arguments), graph->parameters)) {
    fail("node \"{}\": the graph takes {}, and is given {}", name, to_string(graph->parameters),
         to_string(types(arguments)));
  }
  Values values = arguments;
  for (auto const& node : graph->nodes) {
    for (auto const output : copy(*graph, node, look_up(values, node.inputs)))
      values.push_back(output);
  }
  return look_up(values, graph->results);
}

GraphPtr Builder::finish(Values const& results) const {
  auto graph = std::make_shared<Graph>(graph_);
  for (auto const result : results) graph->results.push_back(id(result));
  return graph;
}

GraphPtr trace(Spec const& parameters, std::function<Values(Builder&, Values const&)> const& body) {
  Builder builder(parameters);
  return builder.finish(body(builder, builder.arguments()));
}

GraphPtr graph_of(pipeline::FunctionPtr const& function) {
  return trace(function->parameters(),
               [&](Builder& b, Values const& x) { return b.call(function, x); });
}

}  // namespace control_flow
