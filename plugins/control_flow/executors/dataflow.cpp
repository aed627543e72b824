// Passes values between the nodes of a lowered graph. The state of finished iterations is reused,
// so a loop's memory does not grow.
#include "control_flow/executors/dataflow.hpp"

#include <algorithm>
#include <deque>

namespace control_flow {
namespace {

/// Handing a node to another thread costs about as much as element-wise work on this many bytes.
constexpr std::size_t min_costly_bytes = std::size_t{64} << 10U;
/// The cap on a loop's open iterations. A higher cap would only let a fast value, such as a
/// counter, run ahead of a slow value and fill the memory.
constexpr std::int64_t max_open = 1024;

}  // namespace

struct Dataflow::Iteration {
  struct Wait {
    int arrived = 0;
    // For a merge: it has fired. For any other node: one of its inputs is dead.
    bool is_decided = false;
  };

  explicit Iteration(Frame const& of)
      : frame(of),
        nodes(of.nodes.data()),
        slots(of.slots),
        waits(of.nodes.size()),
        runners(of.nodes.size()),
        loops(of.loops) {}

  Frame const& frame;
  FlowNode const* nodes;
  Tuple slots;
  std::vector<Wait> waits;
  std::vector<std::unique_ptr<Runner>> runners;
  std::vector<Activation*> loops;
  Activation* activation = nullptr;
  Iteration* next = nullptr;
  std::size_t unfinished = 0;  // the nodes and inner loops that have yet to finish
};

/// One execution of a frame, from its first iteration to its last.
struct Dataflow::Activation {
  int frame = 0;
  Iteration* parent = nullptr;
  bool is_dead = false;
  Iteration* oldest = nullptr;
  Iteration* newest = nullptr;
  std::int64_t open = 0;
  /// Values for the next iteration, held while the limit on open iterations keeps it from starting.
  std::vector<std::pair<FlowNode const*, Tensor>> deferred;
};

struct Dataflow::Pool {
  std::deque<Iteration> iterations;
  std::deque<Activation> activations;
  std::vector<Iteration*> free_iterations;
  std::vector<Activation*> free_activations;
};

namespace {

template <class T, class... Arguments>
T& take(std::deque<T>& all, std::vector<T*>& free, Arguments const&... arguments) {
  if (free.empty()) return all.emplace_back(arguments...);
  T& found = *free.back();
  free.pop_back();
  return found;
}

}  // namespace

Dataflow::Dataflow(Graph const& graph, Execution const& execution)
    : execution_(execution), frames_(lower(graph)), pools_(frames_.size()) {}

Dataflow::~Dataflow() = default;

void Dataflow::reset() {
  pools_ = std::vector<Pool>(frames_.size());
  ready_.clear();
  first_ready_ = 0;
}

Dataflow::Activation& Dataflow::activate(int frame, Iteration* parent) {
  auto& activation = take(pools_[frame].activations, pools_[frame].free_activations);
  activation.frame = frame;
  activation.parent = parent;
  open_iteration(activation);
  return activation;
}

Dataflow::Iteration& Dataflow::open_iteration(Activation& activation) {
  auto& pool = pools_[activation.frame];
  auto& iteration = take(pool.iterations, pool.free_iterations, frames_[activation.frame]);
  iteration.activation = &activation;
  iteration.next = nullptr;
  iteration.unfinished = iteration.waits.size() + iteration.loops.size();
  (activation.open++ == 0 ? activation.oldest : activation.newest->next) = &iteration;
  activation.newest = &iteration;
  if (auto* const peak = execution_.max_open_iterations) {
    for (auto seen = peak->load();
         seen < activation.open && !peak->compare_exchange_weak(seen, activation.open);) {
    }
  }
  return iteration;
}

/// Delivers a value along the edges, and queues the nodes that become ready. Null means a dead
/// value.
inline void Dataflow::send(std::vector<Edge> const& edges, Iteration& to, Tensor const* value) {
  for (auto const [index, slot] : edges) {
    auto const& node = to.nodes[index];
    auto& wait = to.waits[index];
    bool const is_last = ++wait.arrived == node.arrivals;
    if (value != nullptr) to.slots[slot] = *value;
    if (node.kind == Flow::merge) {
      if (value != nullptr || (is_last && !wait.is_decided))
        ready_.push_back({&to, index, value == nullptr});
      wait.is_decided |= value != nullptr;
    } else {
      wait.is_decided |= value == nullptr;
      if (is_last) ready_.push_back({&to, index, wait.is_decided});
    }
    if (is_last) wait = {};
  }
}

void Dataflow::start(Tensor const* arguments, Tensor* results) {
  results_ = results;
  auto& iteration = *activate(0, nullptr).oldest;
  auto const& node = iteration.nodes[0];
  Tensor const trigger;
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    send(node.outputs[i], iteration, i == 0 ? &trigger : &arguments[i - 1]);
  }
  release(node, iteration);
}

bool Dataflow::advance(int max_firings, std::vector<Firing>& costly) {
  for (; max_firings > 0 && first_ready_ < ready_.size(); --max_firings) {
    auto const firing = ready_[first_ready_++];
    if (firing.iteration->nodes[firing.node].kind != Flow::compute) {
      fire(firing);
    } else if (firing.is_dead) {
      complete(firing);
    } else if (is_costly(firing)) {
      costly.push_back(firing);
    } else {
      compute(firing);
      complete(firing);
    }
  }
  if (2 * first_ready_ >= ready_.size()) {
    ready_.erase(ready_.begin(),
                 ready_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_ready_, 0)));
  }
  return !ready_.empty();
}

bool Dataflow::is_costly(Firing firing) const {
  if (execution_.threads == 1) return false;
  auto const& node = firing.iteration->nodes[firing.node];
  if (node.source->op == Op::call || node.source->op == Op::map_fn) return true;
  return std::ranges::any_of(
      std::span(&firing.iteration->slots[node.first_slot], node.inputs),
      [](Tensor const& input) { return !input.is_scalar() && input.bytes() >= min_costly_bytes; });
}

void Dataflow::compute(Firing firing) const {
  auto& iteration = *firing.iteration;
  auto const& node = iteration.nodes[firing.node];
  auto& runner = iteration.runners[firing.node];
  if (!runner) runner = bind_node(*node.graph, *node.source, execution_);
  Tensor* const inputs = &iteration.slots[node.first_slot];
  runner->run(inputs, inputs + node.inputs);
}

void Dataflow::complete(Firing firing) {
  auto& iteration = *firing.iteration;
  auto const& node = iteration.nodes[firing.node];
  Tensor* output = &iteration.slots[node.first_slot] + node.inputs;
  for (auto const& edges : node.outputs) {
    send(edges, iteration, firing.is_dead ? nullptr : output);
    (output++)->set_bits({}, 0);
  }
  release(node, iteration);
}

inline void Dataflow::fire(Firing firing) {
  auto& iteration = *firing.iteration;
  auto const& node = iteration.nodes[firing.node];
  Tensor const* const value = firing.is_dead ? nullptr : &iteration.slots[node.first_slot];
  switch (node.kind) {
    case Flow::switch_on: {
      auto const chosen = firing.is_dead ? 0 : pick_branch(value[1], node.outputs.size());
      for (std::size_t i = 0; i < node.outputs.size(); ++i)
        send(node.outputs[i], iteration, i == chosen ? value : nullptr);
      break;
    }
    case Flow::enter: {
      auto*& loop = iteration.loops[frames_[node.target].index_in_parent];
      if (loop == nullptr) loop = &activate(node.target, &iteration);
      loop->is_dead = firing.is_dead;
      send(node.outputs[0], *loop->oldest, value);
      break;
    }
    case Flow::exit:
      // An exit's input is dead in every iteration but the last. A dead value is passed out only if
      // the whole loop is dead.
      if (value != nullptr || iteration.activation->is_dead)
        send(node.outputs[0], *iteration.activation->parent, value);
      break;
    case Flow::next_iteration:
      if (value != nullptr) pass_to_next(node, iteration, *value);
      break;
    case Flow::result:
      results_[node.target] = iteration.slots[node.first_slot];
      break;
    default:
      send(node.outputs[0], iteration, value);
  }
  release(node, iteration);
}

void Dataflow::pass_to_next(FlowNode const& node, Iteration& iteration, Tensor const& value) {
  auto& activation = *iteration.activation;
  if (iteration.next != nullptr) {
    send(node.outputs[0], *iteration.next, &value);
  } else if (activation.open < std::min(iteration.frame.parallel_iterations, max_open)) {
    send(node.outputs[0], open_iteration(activation), &value);
  } else {
    activation.deferred.emplace_back(&node, value);
  }
}

/// Frees the inputs of a node that has fired, and restores those that are constants.
inline void Dataflow::release(FlowNode const& node, Iteration& iteration) {
  for (int slot = node.first_slot; slot < node.first_slot + node.inputs; ++slot) {
    if (!iteration.slots[slot].is_scalar()) [[unlikely]]
      iteration.slots[slot] = iteration.frame.slots[slot];
  }
  if (--iteration.unfinished == 0) retire(*iteration.activation);
}

/// Closes the finished iterations, oldest first, and closes the activation when none is left.
void Dataflow::retire(Activation& activation) {
  auto& pool = pools_[activation.frame];
  while (activation.open > 0 && activation.oldest->unfinished == 0) {
    pool.free_iterations.push_back(std::exchange(activation.oldest, activation.oldest->next));
    --activation.open;
    if (activation.deferred.empty()) continue;
    auto& next = open_iteration(activation);
    for (auto const& [node, value] : activation.deferred) send(node->outputs[0], next, &value);
    activation.deferred.clear();
  }
  if (activation.open > 0) return;
  pool.free_activations.push_back(&activation);
  if (auto* const parent = activation.parent) {
    parent->loops[frames_[activation.frame].index_in_parent] = nullptr;
    if (--parent->unfinished == 0) retire(*parent->activation);
  }
}

}  // namespace control_flow
