// The ops that only move elements: broadcasting and transposing.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

/// Returns the broadcast shape by NumPy's rule, allowing for axes that vary. Throws an error that
/// names the node if the shapes are incompatible.
Axes broadcast_shape(Node const& node, Shape x, Shape y);

/// Expands `x` to `shape`, which must come from broadcast_shape.
Tensor broadcast(Tensor const& x, Shape shape);

void transpose(Tensor const& x, Tensor& result);

}  // namespace control_flow
