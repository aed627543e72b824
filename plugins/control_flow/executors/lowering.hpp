// Lowers a graph's loops and conditions to one flat graph of dataflow nodes.
//
// A frame is the outermost graph or one loop. Each value belongs to one iteration of one frame, and
// is either live or dead; a dead value marks a path that was not taken. Every node of a frame fires
// exactly once in each of the frame's iterations.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

enum class Flow {
  start,  ///< outputs a trigger token, and then the graph's arguments
  result,
  compute,    ///< runs an op; with a dead input, does no work and gives dead outputs
  forward,    ///< makes a constant live or dead with its branch
  switch_on,  ///< Switch: sends its value to the output that its selector picks, and dead ones to
              ///< the rest
  merge,      ///< fires on its first live input, or when all are dead
  enter,      ///< passes a value into the first iteration of a frame
  exit,       ///< passes a value out of a frame, to the iteration that entered it
  next_iteration
};

struct Edge {
  int node;  ///< the receiving node's index in its own frame
  int slot;
};

struct FlowNode {
  Flow kind;
  /// The first of the iteration's slots that hold this node's inputs. A compute node's outputs
  /// follow its inputs.
  int first_slot = 0;
  int inputs = 0;
  /// The number of values that the node waits for. Its other inputs are constants.
  int arrivals = 0;
  std::vector<std::vector<Edge>> outputs = {};
  /// For an enter, the frame that it enters. For a result, the result's index.
  int target = 0;
  Graph const* graph = nullptr;
  Node const* source = nullptr;
};

/// The outermost graph, or a loop.
struct Frame {
  std::vector<FlowNode> nodes = {};
  /// The initial slots of each iteration, with the constants filled in.
  Tuple slots = {};
  std::int64_t parallel_iterations = 1;
  int loops = 0;            ///< the number of loops directly inside this frame
  int index_in_parent = 0;  ///< this loop's index among its parent's loops
};

/// Returns the graph's frames, which point into `graph`. The first frame is the outermost, and its
/// first node is the start node.
std::vector<Frame> lower(Graph const& graph);

}  // namespace control_flow
