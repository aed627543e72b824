// The three ways to run a graph. They give the same results.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

enum class Executor {
  /// Node by node on the calling thread.
  single_threaded,
  /// Lowered to dataflow, so that independent nodes and iterations overlap.
  inter_op,
  /// Flat register code, with unboxed scalars and fused element-wise steps.
  compiled,
  /// `compiled` in a pipeline with `optimize`, and `inter_op` without.
  automatic
};

inline constexpr std::pair<char const*, Executor> executors[] = {
    {"single_threaded", Executor::single_threaded},
    {"inter_op", Executor::inter_op},
    {"compiled", Executor::compiled}};

struct Execution {
  Executor executor = Executor::automatic;
  int threads = 1;
  /// If given, inter_op raises it to the most iterations that one loop has had open at once.
  std::atomic<std::int64_t>* most_open_iterations = nullptr;

  bool operator==(Execution const&) const = default;
};

/// The graph must outlive the runner. One that only forwards its arguments is not run at all.
std::unique_ptr<Runner> bind(Graph const& graph, Execution execution, bool optimize = false);

Tuple run(Graph const& graph, Tuple const& arguments, Execution const& execution = {});

/// The graph as a function for a pipeline's stages.
pipeline::FunctionPtr to_function(GraphPtr graph, Execution const& execution = {});

// What `bind` picks from.
std::unique_ptr<Runner> bind_single_threaded(Graph const& graph);
std::unique_ptr<Runner> bind_inter_op(Graph const& graph, Execution const& execution);
std::unique_ptr<Runner> bind_compiled(Graph const& graph, Execution const& execution);

/// One node that the executors all run in the same way: any but a constant, a loop or a condition.
std::unique_ptr<Runner> bind_node(Graph const& graph, Node const& node, Execution const& execution);

}  // namespace control_flow
