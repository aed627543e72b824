// Groups element-wise nodes into regions. A node joins a region if only that region reads its
// result.
#include "control_flow/executors/regions.hpp"

#include <algorithm>

#include "control_flow/executors/executor.hpp"
#include "control_flow/graph/builder.hpp"
#include "control_flow/kernels/fused.hpp"

namespace control_flow {
namespace {

class FusedRegion final : public Runner {
 public:
  explicit FusedRegion(GraphPtr graph)
      : graph_(std::move(graph)), fused_(*graph_, true), data_(graph_->parameters.size()) {}

  void run(Tensor const* arguments, Tensor* result) override {
    Tensor const* like = nullptr;
    for (std::size_t i = 0; i < data_.size(); ++i) {
      data_[i] = arguments[i].data();
      if (arguments[i].is_scalar()) continue;
      if (like != nullptr && !std::ranges::equal(like->shape(), arguments[i].shape())) {
        return broadcast(arguments, result);
      }
      like = &arguments[i];
    }
    void* const out = result->reuse(graph_->types[graph_->results[0]].dtype, like->shape());
    fused_.run(data_.data(), &out, 0, like->size(), Fused::stores_for(result->bytes()));
  }

 private:
  void broadcast(Tensor const* arguments, Tensor* result) {
    if (!unfused_) unfused_ = bind_single_threaded(*graph_);
    unfused_->run(arguments, result);
  }

  GraphPtr graph_;
  Fused fused_;
  std::vector<void const*> data_;
  std::unique_ptr<Runner> unfused_;
};

}  // namespace

Regions::Regions(Graph const& graph) : graph_(graph), roots_(graph.nodes.size()) {
  constexpr auto nobody = SIZE_MAX;
  constexpr auto others = SIZE_MAX - 1;
  // For each value: the root of the only region that reads it, or `nobody`, or `others`.
  std::vector<std::size_t> read_by(graph.types.size(), nobody);
  for (int const value : graph.results) read_by[value] = others;
  for (auto i = graph.nodes.size(); i-- > 0;) {
    auto const& node = graph.nodes[i];
    roots_[i] = holds(i) && read_by[node.outputs[0]] < others ? read_by[node.outputs[0]] : i;
    for (int const input : node.inputs) {
      auto& reader = read_by[input];
      reader = holds(i) && (reader == nobody || reader == roots_[i]) ? roots_[i] : others;
    }
  }
}

bool Regions::holds(std::size_t node) const {
  auto const& found = graph_.nodes[node];
  return is_elementwise(found.op) && !graph_.types[found.outputs[0]].is_scalar();
}

std::pair<std::unique_ptr<Runner>, std::vector<int>> Regions::fuse(std::size_t root) const {
  std::vector<Node const*> members;
  std::vector<int> leaves;
  std::vector<bool> is_known(graph_.types.size());
  for (std::size_t i = 0; i <= root; ++i) {
    if (roots_[i] != root) continue;
    auto const& node = *members.emplace_back(&graph_.nodes[i]);
    for (int const input : node.inputs) {
      if (!is_known[input]) leaves.push_back(input);
      is_known[input] = true;
    }
    is_known[node.outputs[0]] = true;
  }
  auto graph = trace(graph_.types_of(leaves), [&](Builder& builder, Values const& arguments) {
    Values values(graph_.types.size());
    for (std::size_t i = 0; i < leaves.size(); ++i) values[leaves[i]] = arguments[i];
    for (auto const* node : members) {
      values[node->outputs[0]] = builder.copy(graph_, *node, look_up(values, node->inputs))[0];
    }
    return Values{values[members.back()->outputs[0]]};
  });
  return {std::make_unique<FusedRegion>(std::move(graph)), std::move(leaves)};
}

}  // namespace control_flow
