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
  /// The loop stops after this many iterations, without an error and without testing cond again. A
  /// limit of 0 or less means no iterations.
  std::optional<std::int64_t> maximum_iterations = {};
  /// The most iterations that may be in flight at once. This never changes a result.
  std::int64_t parallel_iterations = default_parallel_iterations;
};

/// Adds nodes to a graph. A node is named after its op and its position, such as "add_2", unless
/// `named` is called just before.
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
  /// Converts to another dtype. A real is rounded towards zero and clamped to an integer type's
  /// range, and NaN becomes 0.
  Value cast(Value x, DType to);
  /// Reverses the axes. Like `identity`, it adds no node where it would do nothing.
  Value transpose(Value x);
  Value identity(Value x) const { return {this, id(x)}; }

  /// Adds a call of a function that is not a graph.
  Values call(pipeline::FunctionPtr function, Values const& arguments);
  /// Inlines a graph by copying its nodes.
  Values call(GraphPtr const& graph, Values const& arguments);
  /// Copies one node of another graph, and gives it new inputs.
  Values copy(Graph const& from, Node node, Values const& inputs);

  /// Adds a loop. The body's results must fit its parameters, so an axis whose length changes
  /// between iterations must be declared as `varies`.
  Values while_loop(GraphPtr cond, GraphPtr body, Values const& values,
                    LoopSettings const& settings = {});
  Values map_fn(GraphPtr function, Values const& elements,
                std::int64_t parallel_iterations = default_parallel_iterations);
  Values cond(Value predicate, GraphPtr if_true, GraphPtr if_false, Values const& values);
  /// Runs the branch at `index`. An index out of range runs `otherwise`, or the last branch if
  /// `otherwise` is null.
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

/// Returns the graph that `body` builds from its arguments.
GraphPtr trace(Spec const& parameters, std::function<Values(Builder&, Values const&)> const& body);

/// Returns a graph that only calls the function.
GraphPtr graph_of(pipeline::FunctionPtr const& function);

}  // namespace control_flow
