// Builds graphs, and refuses an ill-typed node as it is added.
#pragma once

#include <optional>

#include "control_flow/graph/graph.hpp"

namespace control_flow {

class Builder;

/// A value in the graph that one Builder is making.
struct Value {
  Builder const* builder = nullptr;
  int id = 0;
};

using Values = std::vector<Value>;

inline constexpr std::int64_t default_parallel_iterations = 10;

struct LoopSettings {
  /// Reaching it is no error, and cond is not tested then. 0 or less means no iterations.
  std::optional<std::int64_t> maximum_iterations = {};
  /// The most iterations in flight. It never changes a result.
  std::int64_t parallel_iterations = default_parallel_iterations;
};

/// A node is named for its op and its place, such as "add_2", unless `named` comes before it.
class Builder {
 public:
  explicit Builder(Spec const& parameters);
  Builder(Builder const&) = delete;
  Builder& operator=(Builder const&) = delete;

  Values arguments() const;
  Type const& type(Value value) const { return graph_.types[id(value)]; }
  Builder& named(std::string name);

  Value constant(Tensor value);
  /// These take operands of one dtype, and broadcast as NumPy does. Integers wrap; on booleans,
  /// add is "or" and multiply is "and".
  Value add(Value x, Value y) { return binary(Op::add, x, y); }
  Value multiply(Value x, Value y) { return binary(Op::multiply, x, y); }
  Value less(Value x, Value y) { return binary(Op::less, x, y); }
  Value square(Value x) { return multiply(x, x); }
  Value tanh(Value x);
  /// A real becomes the nearest integer towards zero that fits, and NaN becomes 0.
  Value cast(Value x, DType to);
  /// Reverses the axes. Like `identity`, it adds no node where it would do nothing.
  Value transpose(Value x);
  Value identity(Value x) const { return {this, id(x)}; }

  /// Calls a function that is not a graph.
  Values call(pipeline::FunctionPtr function, Values const& arguments);
  /// Copies a graph's nodes in.
  Values call(GraphPtr const& graph, Values const& arguments);
  /// Copies in a node of another graph, with other inputs.
  Values copy(Graph const& from, Node node, Values const& inputs);

  /// The body's results must fit its parameters, where an axis that changes must vary.
  Values while_loop(GraphPtr cond, GraphPtr body, Values const& values,
                    LoopSettings const& settings = {});
  Values map_fn(GraphPtr function, Values const& elements,
                std::int64_t parallel_iterations = default_parallel_iterations);
  Values cond(Value predicate, GraphPtr if_true, GraphPtr if_false, Values const& values);
  /// An index out of range runs `otherwise`, or the last branch if that is null.
  Values switch_case(Value index, std::vector<GraphPtr> branches, GraphPtr otherwise,
                     Values const& values);

  GraphPtr finish(Values const& results) const;

 private:
  int id(Value value) const;
  Spec types(Values const& values) const;
  Node start(Op op, Values const& inputs);
  Values append(Node node, Spec const& outputs);
  Value binary(Op op, Value x, Value y);
  Values select(Node node, Values const& values);

  Graph graph_;
  std::string next_name_;
};

/// The graph that `body` builds from its arguments.
GraphPtr trace(Spec const& parameters, std::function<Values(Builder&, Values const&)> const& body);

/// A graph that only calls the function.
GraphPtr graph_of(pipeline::FunctionPtr const& function);

}  // namespace control_flow
