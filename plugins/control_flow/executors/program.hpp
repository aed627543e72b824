// Flat register code, and the compiler that makes it from a graph.
#pragma once

#include "control_flow/executors/executor.hpp"
#include "control_flow/kernels/loops.hpp"

namespace control_flow {

/// A scalar lies unboxed in a word, and anything else in a register for tensors.
struct Register {
  int index = 0;
  bool is_word = true;
  DType dtype = {};

  bool operator==(Register const&) const = default;
};

using Registers = std::vector<Register>;

enum class Code : std::int32_t {
  add_integers,  // Of any width: the low bits are right, and the others are never read.
  multiply_integers,
  add_doubles,
  multiply_doubles,
  less_int64,
  apply,  // Any other element-wise op on scalars, with `loop`.
  move_word,
  move_tensor,
  step,  // steps[x]
  jump,
  jump_if,
  jump_if_less_int64,
  add_and_test,  // add_integers, and the jump_if_less_int64 after it, with one dispatch.
  select,        // Goes on at one of the `y` jumps that follow; `out` is the selector's dtype.
  stop
};

/// `out` is the result's register, or where a jump goes.
struct Instruction {
  Code code;
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t out = 0;
  Loop loop = nullptr;
};

/// Work on tensors, or a call, whose scalars are boxed for it.
struct Step {
  std::unique_ptr<Runner> runner;
  Registers inputs;
  Registers outputs;
  Tuple boxes;
};

struct Program {
  std::vector<Instruction> code;
  std::vector<Step> steps;
  Registers parameters;
  Registers results;
  /// The registers as a run finds them: the constants are in place.
  std::vector<std::uint64_t> words;
  Tuple tensors;
};

/// The program refers to the graph.
Program compile(Graph const& graph, Execution const& execution);

}  // namespace control_flow
