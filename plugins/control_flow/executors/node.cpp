// Runners for the nodes that compute: element-wise ops, transposes and calls.
#include <algorithm>

#include "control_flow/executors/map_fn.hpp"
#include "control_flow/kernels/layout.hpp"
#include "control_flow/kernels/loops.hpp"

namespace control_flow {
namespace {

class Elementwise final : public Runner {
 public:
  Elementwise(Graph const& graph, Node const& node)
      : node_(node),
        loop_(find_loop(graph, node)),
        dtype_(graph.types[node.outputs[0]].dtype),
        last_(node.inputs.size() - 1) {}

  void run(Tensor const* arguments, Tensor* result) override {
    Tensor const& x = arguments[0];
    Tensor const& y = arguments[last_];
    if (x.is_scalar() && y.is_scalar()) {
      result->set_bits(dtype_, 0);
      loop_(x.data(), y.data(), result->mutable_data(), 1, Single::neither);
    } else if (x.is_scalar() || y.is_scalar()) {
      apply(x, y, x.is_scalar() ? y : x, x.is_scalar() ? Single::x : Single::y, *result);
    } else if (std::ranges::equal(x.shape(), y.shape())) {
      apply(x, y, x, Single::neither, *result);
    } else {
      auto const shape = broadcast_shape(node_, x.shape(), y.shape());
      auto const wide_x = broadcast(x, shape);
      apply(wide_x, broadcast(y, shape), wide_x, Single::neither, *result);
    }
  }

 private:
  void apply(Tensor const& x, Tensor const& y, Tensor const& like, Single single,
             Tensor& result) const {
    loop_(x.data(), y.data(), result.reuse(dtype_, like.shape()), like.size(), single);
  }

  Node const& node_;
  Loop loop_;
  DType dtype_;
  std::size_t last_;
};

class Transpose final : public Runner {
 public:
  void run(Tensor const* arguments, Tensor* result) override { transpose(*arguments, *result); }
};

}  // namespace

std::unique_ptr<Runner> bind_node(Graph const& graph, Node const& node,
                                  Execution const& execution) {
  if (node.op == Op::transpose) return std::make_unique<Transpose>();
  if (node.op == Op::call) return node.function->bind(execution.executor == Executor::compiled);
  if (node.op == Op::map_fn) return bind_map_fn(node, execution);
  return std::make_unique<Elementwise>(graph, node);
}

}  // namespace control_flow
