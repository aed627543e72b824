// The inner loops of the element-wise ops.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

/// Which operand, if any, is one number for all the elements.
enum class Single { neither, x, y };

/// A loop over `count` elements. `out` may be one of the operands. An op with one operand ignores
/// `y` and `single`.
using Loop = void (*)(void const* x, void const* y, void* out, std::size_t count, Single single);

/// Returns the op's loop, or null if the op does not support that dtype. Only a cast uses `to`.
Loop find_loop(Op op, DType from, DType to);

inline Loop find_loop(Graph const& graph, Node const& node) {
  return find_loop(node.op, graph.types[node.inputs[0]].dtype, graph.types[node.outputs[0]].dtype);
}

/// Returns the op's loop with streaming stores (see streaming.hpp), or null if there is none.
Loop find_streaming_loop(Op op, DType dtype);

}  // namespace control_flow
