// The inner loops of the element-wise ops.
#pragma once

#include "control_flow/graph/graph.hpp"

namespace control_flow {

/// Which operand, if any, is one number for all the elements.
enum class Single { neither, x, y };

/// `out` may be an operand. An op with one operand ignores `y` and `single`.
using Loop = void (*)(void const* x, void const* y, void* out, std::size_t count, Single single);

/// Null if the op does not serve that dtype. Only a cast looks at `to`.
Loop find_loop(Op op, DType from, DType to);

inline Loop find_loop(Graph const& graph, Node const& node) {
  return find_loop(node.op, graph.types[node.inputs[0]].dtype, graph.types[node.outputs[0]].dtype);
}

/// The same with streaming stores (see streaming.hpp), or null if there is no such loop.
Loop find_streaming_loop(Op op, DType dtype);

}  // namespace control_flow
