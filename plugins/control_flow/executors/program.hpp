// Flat register code, and the compiler that makes it from a graph.
#pragma once

#include "control_flow/executors/executor.hpp"
#include "control_flow/kernels/loops.hpp"

namespace control_flow {

/// A scalar is stored unboxed in a word register, and any other value in a tensor register.
struct Register {
  int index = 0;
  bool is_word = true;
  DType dtype = {};

  bool operator==(Register const&) const = default;
};

using Registers = std::vector<Register>;

enum class Code : std::int32_t {
  add_integers,  // for any width: the low bits are right, and the others are never read
  multiply_integers,
  add_doubles,
  multiply_doubles,
  less_int64,
  apply,  // runs any other element-wise op on scalars, by calling `loop`
  move_word,
  move_tensor,
  step,  // runs steps[x]
  jump,
  jump_if,
  jump_if_less_int64,
  add_and_test,  // runs add_integers and the jump_if_less_int64 after it, in one dispatch
  select,        // continues at one of the `y` jumps that follow; `out` is the selector's dtype
  shortcut,      // runs shortcuts[x] in the place of a loop's entry, and then jumps
  stop
};

constexpr bool is_jump(Code code) {
  return code == Code::jump || code == Code::jump_if || code == Code::jump_if_less_int64;
}

/// `x` and `y` are the operands' registers. `out` is the result's register, or a jump's target.
struct Instruction {
  Code code;
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t out = 0;
  Loop loop = nullptr;
};

/// An operation that a Runner does: work on tensors, or a call. Scalars are boxed as tensors for
/// it.
struct Step {
  std::unique_ptr<Runner> runner;
  Registers inputs;
  Registers outputs;
  Tuple boxes;
};

/// A loop starts with a jump to its test, and `end` is the first instruction after it.
struct LoopPlace {
  int entry;
  int end;
};

/// Does some or all of a loop's iterations on the words.
using Shortcut = std::function<void(std::uint64_t*)>;

struct Program {
  std::vector<Instruction> code;
  std::vector<Step> steps;
  std::vector<LoopPlace> loops;  // in the order of their ends
  std::vector<Shortcut> shortcuts;
  Registers parameters;
  Registers results;
  /// The initial contents of the registers, with the constants filled in.
  std::vector<std::uint64_t> words;
  Tuple tensors;
};

/// Compiles a graph, which must outlive the program.
Program compile(Graph const& graph, Execution const& execution);

}  // namespace control_flow
