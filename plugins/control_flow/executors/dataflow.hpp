// The state of a lowered graph as it runs: frames, iterations, and the nodes that are ready.
#pragma once

#include "control_flow/executors/executor.hpp"
#include "control_flow/executors/lowering.hpp"

namespace control_flow {

/// Runs a lowered graph. Only one thread at a time may use it, except for `compute`.
class Dataflow {
  struct Iteration;

 public:
  /// A node in an iteration, whose inputs have all arrived.
  struct Firing {
    Iteration* iteration = nullptr;
    int node = 0;
    bool is_dead = false;
  };

  Dataflow(Graph const& graph, Execution const& execution);
  ~Dataflow();

  void start(Tensor const* arguments, Tensor* results);

  /// Fires up to `max_firings` ready nodes, and returns whether more are ready. Nodes that are
  /// worth another thread are added to `costly` instead; the caller must `compute` and then
  /// `complete` them.
  bool advance(int max_firings, std::vector<Firing>& costly);

  /// Runs a node's computation. Any thread may call this.
  void compute(Firing firing) const;
  void complete(Firing firing);

  /// Frees every value after an error, so that the graph can start again.
  void reset();

 private:
  struct Activation;
  struct Pool;

  Activation& activate(int frame, Iteration* parent);
  Iteration& open_iteration(Activation& activation);
  void fire(Firing firing);
  bool is_costly(Firing firing) const;
  void send(std::vector<Edge> const& edges, Iteration& to, Tensor const* value);
  void pass_to_next(FlowNode const& node, Iteration& iteration, Tensor const& value);
  void release(FlowNode const& node, Iteration& iteration);
  void retire(Activation& activation);

  Execution execution_;
  std::vector<Frame> frames_;
  std::vector<Pool> pools_;
  std::vector<Firing> ready_;  // a queue whose head is at `first_ready_`
  std::size_t first_ready_ = 0;
  Tensor* results_ = nullptr;
};

}  // namespace control_flow
