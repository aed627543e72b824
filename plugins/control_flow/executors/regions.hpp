// Finds the trees of element-wise nodes on tensors that can run as one fused step.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

class Regions {
 public:
  explicit Regions(Graph const& graph);

  /// Whether the node belongs to a region, as every element-wise node on tensors does.
  bool holds(std::size_t node) const;

  /// Returns the node at whose position this node runs: its region's root, or else itself.
  std::size_t root(std::size_t node) const { return roots_[node]; }

  /// Returns a runner for the whole region with this root, and the values that the region reads.
  std::pair<std::unique_ptr<Runner>, std::vector<int>> fuse(std::size_t root) const;

 private:
  Graph const& graph_;
  std::vector<std::size_t> roots_;
};

}  // namespace control_flow
