// Lowers control flow to Switch, Merge, Enter, Exit and NextIteration nodes, as TensorFlow does.
// Unlike in TensorFlow, a constant is not a node but an operand that is always present.
#include "control_flow/executors/lowering.hpp"

#include <algorithm>

namespace control_flow {
namespace {

/// An output of a node, or a constant.
struct Port {
  int frame = 0;
  int node = 0;
  int output = 0;
  Tensor const* constant = nullptr;
};

using Ports = std::vector<Port>;

/// The context in which nodes are added. The pivot is a value that is live exactly when those nodes
/// should run; it triggers any node that has no other input to wait for.
struct Region {
  int frame;
  Port pivot;
};

Port output(Port port, std::size_t index) {
  return {port.frame, port.node, static_cast<int>(index)};
}

Ports outputs(Port port, std::size_t first, std::size_t count) {
  Ports ports;
  for (std::size_t i = 0; i < count; ++i) ports.push_back(output(port, first + i));
  return ports;
}

class Lowering {
 public:
  explicit Lowering(Graph const& graph) : frames(1) {
    Port const start = add_node(0, Flow::start, 0, graph.parameters.size() + 1);
    Region const region{0, start};
    int index = 0;
    for (auto const result : add_graph(region, graph, outputs(start, 1, graph.parameters.size()))) {
      at(add(region, Flow::result, {result}, 0)).target = index++;
    }
  }

  std::vector<Frame> frames;

 private:
  FlowNode& at(Port port) { return frames[port.frame].nodes[port.node]; }

  Port add_node(int frame, Flow kind, std::size_t inputs, std::size_t output_count) {
    auto& nodes = frames[frame].nodes;
    auto& slots = frames[frame].slots;
    nodes.push_back({kind, static_cast<int>(slots.size()), static_cast<int>(inputs)});
    nodes.back().outputs.resize(output_count);
    slots.resize(slots.size() + inputs + (kind == Flow::compute ? output_count : 0));
    return {frame, static_cast<int>(nodes.size()) - 1};
  }

  void connect(Port from, Port to, int input) {
    int const slot = at(to).first_slot + input;
    if (from.constant != nullptr) {
      frames[to.frame].slots[slot] = *from.constant;
    } else {
      at(from).outputs[from.output].push_back({to.node, slot});
      ++at(to).arrivals;
    }
  }

  Port add(Region const& region, Flow kind, Ports inputs, std::size_t output_count = 1) {
    if (std::ranges::all_of(inputs, &Port::constant)) inputs.push_back(region.pivot);
    Port const node = add_node(region.frame, kind, inputs.size(), output_count);
    for (int i = 0; i < std::ssize(inputs); ++i) connect(inputs[i], node, i);
    return node;
  }

  Ports add_graph(Region const& region, Graph const& graph, Ports values) {
    for (auto const& node : graph.nodes) {
      auto const made = add_op(region, graph, node, look_up(values, node.inputs));
      values.insert(values.end(), made.begin(), made.end());
    }
    return look_up(values, graph.results);
  }

  Ports add_op(Region const& region, Graph const& graph, Node const& node, Ports const& inputs) {
    if (node.op == Op::constant) return {{.constant = &node.constant}};
    if (node.op == Op::while_loop) return add_loop(region, node, inputs);
    if (node.op == Op::switch_case) return add_condition(region, node, inputs);
    Port const added = add(region, Flow::compute, inputs, node.outputs.size());
    at(added).graph = &graph;
    at(added).source = &node;
    return outputs(added, 0, node.outputs.size());
  }

  Ports add_loop(Region const& outer, Node const& node, Ports const& inputs) {
    int const frame = static_cast<int>(frames.size());
    frames.push_back({.parallel_iterations = node.parallel_iterations,
                      .index_in_parent = frames[outer.frame].loops++});
    Ports merges;
    for (auto const input : inputs) {
      Port const enter = add(outer, Flow::enter, {input});
      at(enter).target = frame;
      connect(enter, merges.emplace_back(add_node(frame, Flow::merge, 1, 1)), 0);
    }
    Region const test{frame, merges[0]};
    Port const goes_on = add_graph(test, *node.graphs[0], merges)[0];
    Ports exits;
    Ports values;
    for (auto const merge : merges) {
      Port const switched = add(test, Flow::switch_on, {merge, goes_on}, 2);
      exits.push_back(add(test, Flow::exit, {output(switched, 0)}));
      values.push_back(output(switched, 1));
    }
    Region const body{frame, values[0]};
    auto const next = add_graph(body, *node.graphs[1], values);
    for (std::size_t i = 0; i < merges.size(); ++i) {
      connect(add(body, Flow::next_iteration, {next[i]}), merges[i], 0);
      // Each iteration gets one value: from the enter in the first iteration, and from
      // next_iteration after that.
      at(merges[i]).arrivals = 1;
    }
    return exits;
  }

  Ports add_condition(Region const& region, Node const& node, Ports const& inputs) {
    // The first switch routes the selector itself, and gives each branch its pivot.
    Ports switches;
    for (auto const input : inputs) {
      switches.push_back(add(region, Flow::switch_on, {input, inputs[0]}, node.graphs.size()));
    }
    Ports merges;
    while (merges.size() < node.outputs.size())
      merges.push_back(add_node(region.frame, Flow::merge, 1, 1));
    for (std::size_t b = 0; b < node.graphs.size(); ++b) {
      Region const branch{region.frame, output(switches[0], b)};
      Ports values;
      for (auto const switched : std::span(switches).subspan(1))
        values.push_back(output(switched, b));
      auto const results = add_graph(branch, *node.graphs[b], values);
      for (std::size_t i = 0; i < merges.size(); ++i) {
        connect(
            results[i].constant != nullptr ? add(branch, Flow::forward, {results[i]}) : results[i],
            merges[i], 0);
      }
    }
    return merges;
  }
};

}  // namespace

std::vector<Frame> lower(Graph const& graph) { return Lowering(graph).frames; }

}  // namespace control_flow
