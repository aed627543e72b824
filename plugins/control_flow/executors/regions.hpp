// Finds the trees of element-wise nodes on tensors that can run as one fused step.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

class Regions {
 public:
  explicit Regions(Graph const& graph);

  /// Whether the node is element-wise on tensors, and so in a region.
  bool holds(std::size_t node) const;

  /// The node at which this one runs: its region's root, or itself.
  std::size_t root(std::size_t node) const { return roots_[node]; }

  /// The region at a root as one step, and the values that it reads.
  std::pair<std::unique_ptr<Runner>, std::vector<int>> fuse(std::size_t root) const;

 private:
  Graph const& graph_;
  std::vector<std::size_t> roots_;
};

}  // namespace control_flow
