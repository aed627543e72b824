// The ops that only move elements: broadcasting and transposing.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

/// NumPy's rule, where axes may also vary. An error that names the node if they cannot agree.
Axes broadcast_shape(Node const& node, Shape x, Shape y);

/// `shape` is what broadcast_shape gave for it.
Tensor broadcast(Tensor const& x, Shape shape);

void transpose(Tensor const& x, Tensor& result);

}  // namespace control_flow
