// Compiles a graph, with its loops and conditions, to one flat program.
#include <algorithm>
#include <optional>

#include "control_flow/executors/program.hpp"
#include "control_flow/executors/regions.hpp"

namespace control_flow {
namespace {

Code scalar_code(Op op, DType dtype) {
  if (op == Op::add && is_integer(dtype)) return Code::add_integers;
  if (op == Op::multiply && is_integer(dtype)) return Code::multiply_integers;
  if (op == Op::add && dtype == DType::float64) return Code::add_doubles;
  if (op == Op::multiply && dtype == DType::float64) return Code::multiply_doubles;
  if (op == Op::less && dtype == DType::int64) return Code::less_int64;
  return Code::apply;
}

/// For each node of a loop's body, finds the loop variable that the node's scalar result may
/// overwrite in place, because nothing reads the old value afterwards. This saves a move in each
/// iteration.
std::vector<std::optional<int>> find_overwrites(Graph const& body, Regions const& regions) {
  std::vector<std::size_t> last_read(body.types.size());
  for (std::size_t i = 0; i < body.nodes.size(); ++i) {
    for (int const input : body.nodes[i].inputs)
      last_read[input] = std::max(last_read[input], regions.root(i));
  }
  for (int const value : body.results) last_read[value] = SIZE_MAX;
  std::vector<std::optional<int>> overwrites(body.nodes.size());
  for (std::size_t i = 0; i < body.nodes.size(); ++i) {
    if (!is_elementwise(body.nodes[i].op) || regions.holds(i)) continue;
    auto const place =
        std::ranges::find(body.results, body.nodes[i].outputs[0]) - body.results.begin();
    if (place < std::ssize(body.results) && last_read[place] <= i) overwrites[i] = place;
  }
  return overwrites;
}

class Compiler {
 public:
  Compiler(Graph const& graph, Execution const& execution) : execution_(execution) {
    program.parameters = allocate(graph.parameters);
    program.results = emit_graph(graph, program.parameters);
    emit({Code::stop});
  }

  Program program;

 private:
  int here() const { return static_cast<int>(program.code.size()); }

  int emit(Instruction const& instruction) {
    program.code.push_back(instruction);
    return here() - 1;
  }

  Register allocate(bool is_word, DType dtype, Tensor const& value = {}) {
    is_word ? program.words.push_back(value.bits()) : program.tensors.push_back(value);
    return {static_cast<int>(is_word ? program.words.size() : program.tensors.size()) - 1, is_word,
            dtype};
  }

  Registers allocate(Spec const& spec) {
    Registers registers;
    for (auto const& type : spec) registers.push_back(allocate(type.is_scalar(), type.dtype));
    return registers;
  }

  /// Emits moves that act as if they were simultaneous: a source that an earlier move would
  /// overwrite is first copied to a new register.
  void emit_moves(Registers from, Registers const& to) {
    auto const move = [&](Register source, Register target) {
      if (source != target)
        emit({source.is_word ? Code::move_word : Code::move_tensor, source.index, 0, target.index});
    };
    for (std::size_t i = 0; i < from.size(); ++i) {
      auto const place = std::ranges::find(to, from[i]) - to.begin();
      if (place >= static_cast<std::ptrdiff_t>(i) || from[place] == to[place]) continue;
      auto const aside = allocate(from[i].is_word, from[i].dtype);
      move(std::exchange(from[i], aside), aside);
    }
    for (std::size_t i = 0; i < from.size(); ++i) move(from[i], to[i]);
  }

  Registers emit_graph(Graph const& graph, Registers values, bool is_body = false) {
    Regions const regions(graph);
    auto const overwrites = is_body ? find_overwrites(graph, regions)
                                    : std::vector<std::optional<int>>(graph.nodes.size());
    values.resize(graph.types.size());
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
      auto const& node = graph.nodes[i];
      if (regions.root(i) != i) continue;
      if (node.op == Op::constant) {
        values[node.outputs[0]] =
            allocate(node.constant.is_scalar(), node.constant.dtype(), node.constant);
        continue;
      }
      auto const outputs = overwrites[i] ? Registers{values[*overwrites[i]]}
                                         : allocate(graph.types_of(node.outputs));
      if (regions.holds(i)) {
        auto [runner, leaves] = regions.fuse(i);
        emit_step(std::move(runner), look_up(values, leaves), outputs);
      } else {
        emit_node(graph, node, look_up(values, node.inputs), outputs);
      }
      for (std::size_t j = 0; j < outputs.size(); ++j) values[node.outputs[j]] = outputs[j];
    }
    return look_up(values, graph.results);
  }

  void emit_node(Graph const& graph, Node const& node, Registers const& inputs,
                 Registers const& outputs) {
    if (is_elementwise(node.op)) {
      emit({scalar_code(node.op, inputs[0].dtype), inputs.front().index, inputs.back().index,
            outputs[0].index, find_loop(graph, node)});
    } else if (node.op == Op::while_loop) {
      emit_loop(node, inputs, outputs);
    } else if (node.op == Op::switch_case) {
      emit_condition(node, inputs, outputs);
    } else {
      emit_step(bind_node(graph, node, execution_), inputs, outputs);
    }
  }

  void emit_step(std::unique_ptr<Runner> runner, Registers const& inputs,
                 Registers const& outputs) {
    emit({Code::step, static_cast<int>(program.steps.size())});
    program.steps.push_back(
        {std::move(runner), inputs, outputs, Tuple(inputs.size() + outputs.size())});
  }

  /// Emits a loop with its test at the bottom, so that an iteration takes one jump. If the test
  /// ends in an int64 `less`, the comparison and the jump become one instruction.
  void emit_loop(Node const& node, Registers const& inputs, Registers const& values) {
    emit_moves(inputs, values);
    int const entry = emit({Code::jump});
    emit_moves(emit_graph(*node.graphs[1], values, true), values);
    int const test = program.code[entry].out = here();
    int const goes_on = emit_graph(*node.graphs[0], values)[0].index;
    if (auto& last = program.code.back();
        here() > test && last.code == Code::less_int64 && last.out == goes_on) {
      last = {Code::jump_if_less_int64, last.x, last.y, entry + 1};
      if (auto& before = program.code[here() - 2].code; before == Code::add_integers)
        before = Code::add_and_test;
    } else {
      emit({Code::jump_if, goes_on, 0, entry + 1});
    }
    program.loops.push_back({entry, here()});
  }

  void emit_condition(Node const& node, Registers const& inputs, Registers const& outputs) {
    int const count = static_cast<int>(node.graphs.size());
    int const table =
        emit({Code::select, inputs[0].index, count, static_cast<int>(inputs[0].dtype)}) + 1;
    for (int b = 0; b < count; ++b) emit({Code::jump});
    std::vector<int> ends;
    for (int b = 0; b < count; ++b) {
      program.code[table + b].out = here();
      emit_moves(emit_graph(*node.graphs[b], {inputs.begin() + 1, inputs.end()}), outputs);
      ends.push_back(emit({Code::jump}));
    }
    for (int const end : ends) program.code[end].out = here();
  }

  Execution execution_;
};

}  // namespace

Program compile(Graph const& graph, Execution const& execution) {
  return Compiler(graph, execution).program;
}

}  // namespace control_flow
