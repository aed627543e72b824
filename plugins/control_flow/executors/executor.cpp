// Selects an executor for a graph, and wraps a graph as a pipeline function.
#include "control_flow/executors/executor.hpp"

#include <algorithm>

#include "control_flow/graph/builder.hpp"

namespace control_flow {
namespace {

class ShortCircuit final : public Runner {
 public:
  explicit ShortCircuit(Graph const& graph) : graph_(graph) {}

  void run(Tensor const* arguments, Tensor* results) override {
    for (int const value : graph_.results) *results++ = arguments[value];
  }

  bool has_blocks() const override { return is_fixed(graph_.parameters); }

  void run_block(void const* const* arguments, void* const* results, std::int64_t rows) override {
    for (int const value : graph_.results) {
      auto const& [dtype, shape] = graph_.types[value];
      std::copy_n(static_cast<char const*>(arguments[value]), rows * count_bytes(dtype, shape),
                  static_cast<char*>(*results++));
    }
  }

 private:
  Graph const& graph_;
};

class GraphFunction final : public pipeline::Function {
 public:
  GraphFunction(GraphPtr graph, Execution const& execution)
      : Function(graph->parameters, graph->result_types()),
        graph_(std::move(graph)),
        execution_(execution) {}

  std::unique_ptr<Runner> bind(bool optimize) const override {
    return control_flow::bind(*graph_, execution_, optimize);
  }

  pipeline::FunctionPtr then(Function const& next) const override {
    auto const* const other = dynamic_cast<GraphFunction const*>(&next);
    if (other == nullptr || other->execution_ != execution_) return nullptr;
    auto const both = [&](Builder& b, Values const& x) {
      return b.call(other->graph_, b.call(graph_, x));
    };
    auto graph = trace(parameters(), both);
    return graph->result_types() == next.results() ? to_function(std::move(graph), execution_)
                                                   : nullptr;
  }

 private:
  GraphPtr graph_;
  Execution execution_;
};

}  // namespace

std::unique_ptr<Runner> bind(Graph const& graph, Execution execution, bool optimize) {
  pipeline::check_setting("threads", execution.threads, 1);
  if (graph.nodes.empty()) return std::make_unique<ShortCircuit>(graph);
  if (execution.executor == Executor::automatic) {
    execution.executor = optimize ? Executor::compiled : Executor::inter_op;
  }
  if (execution.executor == Executor::single_threaded) return bind_single_threaded(graph);
  if (execution.executor == Executor::inter_op) return bind_inter_op(graph, execution);
  return bind_compiled(graph, execution, optimize);
}

Tuple run(Graph const& graph, Tuple const& arguments, Execution const& execution) {
  if (!fits(arguments, graph.parameters)) {
    fail("the graph takes {}, and is given {}", to_string(graph.parameters),
         to_string(spec_of(arguments)));
  }
  Tuple results(graph.results.size());
  control_flow::bind(graph, execution)->run(arguments.data(), results.data());
  return results;
}

pipeline::FunctionPtr to_function(GraphPtr graph, Execution const& execution) {
  return std::make_shared<GraphFunction>(std::move(graph), execution);
}

}  // namespace control_flow
