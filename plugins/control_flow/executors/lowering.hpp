// Lowers a graph's loops and conditions to one flat graph of dataflow nodes.
//
// A value is live or dead, and belongs to one iteration of one frame. Every node of a frame fires
// exactly once in each of its iterations.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

enum class Flow {
  start,  ///< gives a token that triggers, and then the arguments
  result,
  compute,    ///< with a dead input, does no work and gives dead outputs
  forward,    ///< makes a constant live or dead with its branch
  switch_on,  ///< Switch: sends its value to the output that its selector picks, and dead ones to
              ///< the rest
  merge,      ///< fires on its first live input, or when all are dead
  enter,      ///< into the first iteration of a frame
  exit,       ///< out of the frame, to the iteration that entered it
  next_iteration
};

struct Edge {
  int node;  ///< in the frame of the receiver
  int slot;
};

struct FlowNode {
  Flow kind;
  /// Its inputs lie in the iteration's slots from here on, and a compute node's outputs after them.
  int first_slot = 0;
  int inputs = 0;
  /// The values that it waits for. The other inputs are constants.
  int arrivals = 0;
  std::vector<std::vector<Edge>> outputs = {};
  /// The frame that an enter goes to, or the index of a result.
  int target = 0;
  Graph const* graph = nullptr;
  Node const* source = nullptr;
};

/// The outermost graph, or a loop.
struct Frame {
  std::vector<FlowNode> nodes = {};
  /// With the constants in their places.
  Tuple slots = {};
  std::int64_t parallel_iterations = 1;
  int loops = 0;            ///< directly inside it
  int index_in_parent = 0;  ///< among those
};

/// The first frame is the outermost, and its first node is the start. They refer to the graph.
std::vector<Frame> lower(Graph const& graph);

}  // namespace control_flow
