// A function as a typed graph of ops. Builder makes one, and it never changes after that.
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

/// The first five work element by element.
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
  pipeline::FunctionPtr function = {};  ///< of a call
  /// A loop's cond and body; the branches, after the selector in `inputs`; or map_fn's function.
  std::vector<GraphPtr> graphs = {};
  std::int64_t parallel_iterations = 1;
};

/// What a table with one entry for each value of a graph holds for some of them.
template <class T>
std::vector<T> look_up(std::vector<T> const& table, std::vector<int> const& values) {
  std::vector<T> found;
  found.reserve(values.size());
  for (int const value : values) found.push_back(table[value]);
  return found;
}

/// Values are numbered, the parameters first. Each node comes after those that it reads.
struct Graph {
  Spec parameters;
  std::vector<Node> nodes = {};
  std::vector<int> results = {};
  Spec types = {};  ///< of all the values

  Spec types_of(std::vector<int> const& values) const { return look_up(types, values); }
  Spec result_types() const { return types_of(results); }
};

/// The branch for a scalar that is a boolean or an integer: the last, if it is out of range.
std::size_t pick_branch(Tensor const& selector, std::size_t branches);

}  // namespace control_flow
