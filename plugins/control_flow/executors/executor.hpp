// The three ways to run a graph. They give the same results.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

enum class Executor {
  /// Runs node by node on the calling thread.
  single_threaded,
  /// Lowers the graph to dataflow, so that independent nodes and iterations overlap.
  inter_op,
  /// Compiles the graph to flat register code, with unboxed scalars and fused element-wise steps.
  compiled,
  /// Means `compiled` in a pipeline with `optimize`, and `inter_op` otherwise.
  automatic
};

inline constexpr std::pair<char const*, Executor> executors[] = {
    {"single_threaded", Executor::single_threaded},
    {"inter_op", Executor::inter_op},
    {"compiled", Executor::compiled}};

struct Execution {
  Executor executor = Executor::automatic;
  int threads = 1;
  /// If not null, inter_op records here the most iterations that any loop has had open at once.
  std::atomic<std::int64_t>* max_open_iterations = nullptr;

  bool operator==(Execution const&) const = default;
};

/// Makes a runner for the graph, which must outlive it. A graph that only forwards its arguments
/// bypasses the executors.
std::unique_ptr<Runner> bind(Graph const& graph, Execution execution, bool optimize = false);

Tuple run(Graph const& graph, Tuple const& arguments, Execution const& execution = {});

/// Wraps the graph as a function for a pipeline's stages.
pipeline::FunctionPtr to_function(GraphPtr graph, Execution const& execution = {});

// The executors that `bind` selects from.
std::unique_ptr<Runner> bind_single_threaded(Graph const& graph);
std::unique_ptr<Runner> bind_inter_op(Graph const& graph, Execution const& execution);
std::unique_ptr<Runner> bind_compiled(Graph const& graph, Execution const& execution,
                                      bool optimize);

/// Makes a runner for one node, of any op but a constant, a loop or a condition. All three
/// executors share these runners.
std::unique_ptr<Runner> bind_node(Graph const& graph, Node const& node, Execution const& execution);

}  // namespace control_flow
