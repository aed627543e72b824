// Runs a graph node by node. A loop calls its cond and its body in turn.
#include <algorithm>

#include "control_flow/executors/executor.hpp"

namespace control_flow {
namespace {

class WhileLoop final : public Runner {
 public:
  explicit WhileLoop(Node const& node)
      : cond_(bind_single_threaded(*node.graphs[0])),
        body_(bind_single_threaded(*node.graphs[1])),
        next_(node.inputs.size()) {}

  void run(Tensor const* arguments, Tensor* values) override {
    std::copy_n(arguments, next_.size(), values);
    for (Tensor goes_on; cond_->run(values, &goes_on), goes_on.scalar<bool>();) {
      body_->run(values, next_.data());
      std::ranges::move(next_, values);
    }
  }

 private:
  std::unique_ptr<Runner> cond_;
  std::unique_ptr<Runner> body_;
  Tuple next_;
};

class SwitchCase final : public Runner {
 public:
  explicit SwitchCase(Node const& node) {
    for (auto const& graph : node.graphs) branches_.push_back(bind_single_threaded(*graph));
  }

  void run(Tensor const* arguments, Tensor* results) override {
    branches_[pick_branch(arguments[0], branches_.size())]->run(arguments + 1, results);
  }

 private:
  std::vector<std::unique_ptr<Runner>> branches_;
};

class Sequence final : public Runner {
 public:
  explicit Sequence(Graph const& graph) : graph_(graph), values_(graph.types.size()) {
    std::vector<bool> is_needed_later(graph.types.size());
    for (int const value : graph.results) is_needed_later[value] = true;
    for (auto const& node : graph.nodes) {
      if (node.op != Op::constant) continue;
      values_[node.outputs[0]] = node.constant;
      is_needed_later[node.outputs[0]] = true;
    }
    for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
      if (node->op == Op::constant) continue;
      auto& step = steps_.emplace_back(Step{&*node, bind_step(*node), Tuple(node->inputs.size())});
      for (auto const* group : {&node->outputs, &node->inputs}) {
        for (int const value : *group) {
          if (!is_needed_later[value] && !graph.types[value].is_scalar())
            step.last_uses.push_back(value);
          is_needed_later[value] = true;
        }
      }
    }
    std::ranges::reverse(steps_);
  }

  void run(Tensor const* arguments, Tensor* results) override {
    std::copy_n(arguments, graph_.parameters.size(), values_.begin());
    for (auto& step : steps_) {
      auto const& node = *step.node;
      for (std::size_t i = 0; i < node.inputs.size(); ++i)
        step.arguments[i] = values_[node.inputs[i]];
      step.runner->run(step.arguments.data(),
                       node.outputs.empty() ? nullptr : &values_[node.outputs[0]]);
      for (auto& argument : step.arguments) argument.set_bits({}, 0);
      for (int const value : step.last_uses) values_[value] = {};
    }
    for (int const value : graph_.results) *results++ = values_[value];
  }

 private:
  struct Step {
    Node const* node;
    std::unique_ptr<Runner> runner;
    Tuple arguments;
    std::vector<int> last_uses = {};  // the tensors to free after this step
  };

  std::unique_ptr<Runner> bind_step(Node const& node) const {
    if (node.op == Op::while_loop) return std::make_unique<WhileLoop>(node);
    if (node.op == Op::switch_case) return std::make_unique<SwitchCase>(node);
    return bind_node(graph_, node, {Executor::single_threaded});
  }

  Graph const& graph_;
  Tuple values_;
  std::vector<Step> steps_;
};

}  // namespace

std::unique_ptr<Runner> bind_single_threaded(Graph const& graph) {
  return std::make_unique<Sequence>(graph);
}

}  // namespace control_flow
