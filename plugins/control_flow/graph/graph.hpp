// A function represented as a typed graph of ops. Builder makes a graph, which never changes
// afterwards.
#pragma once

#include "common/pipeline/function.hpp"

namespace control_flow {

using pipeline::Axes;
using pipeline::DType;
using pipeline::fail;
using pipeline::Runner;
using pipeline::Shape;
using pipeline::Spec;
using pipeline::Tensor;
using pipeline::Tuple;
using pipeline::Type;

/// The ops from `add` to `cast` work element by element; is_elementwise relies on this order.
enum class Op {
  add,
  multiply,
  less,
  tanh,
  cast,
  transpose,
  constant,
  call,
  while_loop,
  switch_case,
  map_fn
};

constexpr bool is_elementwise(Op op) { return op <= Op::cast; }

struct Graph;
using GraphPtr = std::shared_ptr<Graph const>;

struct Node {
  Op op = Op::constant;
  std::string name = {};
  std::vector<int> inputs = {};
  std::vector<int> outputs = {};
  Tensor constant = {};
  pipeline::FunctionPtr function = {};  ///< the function that an Op::call node calls
  /// The subgraphs: a loop's cond and body, a switch_case's branches, or map_fn's function. A
  /// switch_case's selector is its first input.
  std::vector<GraphPtr> graphs = {};
  std::int64_t parallel_iterations = 1;
};

/// Returns `table[value]` for each of `values`.
template <class T>
std::vector<T> look_up(std::vector<T> const& table, std::vector<int> const& values) {
  std::vector<T> found;
  found.reserve(values.size());
  for (int const value : values) found.push_back(table[value]);
  return found;
}

/// Values are numbered, starting with the parameters. Each node comes after the nodes that it
/// reads.
struct Graph {
  Spec parameters;
  std::vector<Node> nodes = {};
  std::vector<int> results = {};
  Spec types = {};  ///< the type of every value, by its number

  Spec types_of(std::vector<int> const& values) const { return look_up(types, values); }
  Spec result_types() const { return types_of(results); }
};

/// Returns the branch that a boolean or integer scalar selects. A selector out of range selects the
/// last branch.
std::size_t pick_branch(Tensor const& selector, std::size_t branches);

}  // namespace control_flow
