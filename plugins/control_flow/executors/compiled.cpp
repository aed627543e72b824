// Runs a compiled program.
#include <algorithm>
#include <bit>
#include <optional>

#include "control_flow/executors/shortcuts.hpp"
#include "control_flow/kernels/fused.hpp"

namespace control_flow {
namespace {

class Machine : public Runner {
 public:
  Machine(Graph const& graph, Program program)
      : program_(std::move(program)), graph_(graph), tensors_(program_.tensors) {}

  void run(Tensor const* arguments, Tensor* results) override {
    // Moves the caller's old results into the result registers, so that steps can reuse their
    // memory.
    for (std::size_t i = 0; i < program_.results.size(); ++i) {
      auto const [index, is_word, dtype] = program_.results[i];
      if (!is_word && program_.tensors[index].is_scalar()) tensors_[index] = std::move(results[i]);
    }
    for (auto const parameter : program_.parameters) store(parameter, *arguments++);
    auto const error = pipeline::attempt([&] {
      execute();
      for (auto const result : program_.results) load(result, *results++);
    });
    std::ranges::copy(program_.tensors, tensors_.begin());
    if (error) std::rethrow_exception(error);
  }

  bool has_blocks() const final {
    if (!has_blocks_) has_blocks_ = Fused::serves_rows(graph_);
    return *has_blocks_;
  }

  void run_block(void const* const* arguments, void* const* results, std::int64_t rows) final {
    if (!fused_) fused_.emplace(graph_, false);
    fused_->run(arguments, results, 0, rows * count_bytes(DType::int8, graph_.parameters[0].shape));
  }

 protected:
  [[gnu::always_inline]] void execute() {
    std::uint64_t* const words = program_.words.data();
    Instruction const* const code = program_.code.data();
    auto const real = [&](int index) { return std::bit_cast<double>(words[index]); };
    auto const is_less = [&](Instruction const& at) {
      return static_cast<std::int64_t>(words[at.x]) < static_cast<std::int64_t>(words[at.y]);
    };
    for (auto const* next = code;;) {
      auto const& at = *next++;
      switch (at.code) {
        case Code::add_integers:
          words[at.out] = words[at.x] + words[at.y];
          break;
        case Code::multiply_integers:
          words[at.out] = words[at.x] * words[at.y];
          break;
        case Code::add_doubles:
          words[at.out] = std::bit_cast<std::uint64_t>(real(at.x) + real(at.y));
          break;
        case Code::multiply_doubles:
          words[at.out] = std::bit_cast<std::uint64_t>(real(at.x) * real(at.y));
          break;
        case Code::less_int64:
          words[at.out] = is_less(at) ? 1 : 0;
          break;
        case Code::apply:
          at.loop(words + at.x, words + at.y, words + at.out, 1, Single::neither);
          break;
        case Code::move_word:
          words[at.out] = words[at.x];
          break;
        case Code::move_tensor:
          move_tensor(at);
          break;
        case Code::step:
          run_step(program_.steps[at.x]);
          break;
        case Code::jump:
          next = code + at.out;
          break;
        case Code::jump_if:
          if (static_cast<std::uint8_t>(words[at.x]) != 0) next = code + at.out;
          break;
        case Code::jump_if_less_int64:
          if (is_less(at)) next = code + at.out;
          break;
        case Code::add_and_test:
          words[at.out] = words[at.x] + words[at.y];
          next = is_less(*next) ? code + next->out : next + 1;
          break;
        case Code::select:
          next += select(at);
          break;
        case Code::shortcut:
          take_shortcut(at);
          next = code + at.out;
          break;
        case Code::stop:
          return;
        default:
          __builtin_unreachable();
      }
    }
  }

  Program program_;

 private:
  void store(Register to, Tensor value) {
    if (to.is_word) {
      program_.words[to.index] = value.bits();
    } else {
      tensors_[to.index] = std::move(value);
    }
  }

  void load(Register from, Tensor& value) const {
    if (from.is_word) {
      value.set_bits(from.dtype, program_.words[from.index]);
    } else {
      value = tensors_[from.index];
    }
  }

  [[gnu::noinline]] void move_tensor(Instruction const& at) { tensors_[at.out] = tensors_[at.x]; }

  [[gnu::noinline]] void take_shortcut(Instruction const& at) {
    program_.shortcuts[at.x](program_.words.data());
  }

  [[gnu::noinline]] std::size_t select(Instruction const& at) const {
    Tensor selector;
    load({at.x, true, static_cast<DType>(at.out)}, selector);
    return pick_branch(selector, at.y);
  }

  [[gnu::noinline]] void run_step(Step& step) {
    Tensor* const inputs = step.boxes.data();
    Tensor* const outputs = inputs + step.inputs.size();
    for (std::size_t i = 0; i < step.inputs.size(); ++i) load(step.inputs[i], inputs[i]);
    for (std::size_t i = 0; i < step.outputs.size(); ++i) {
      if (!step.outputs[i].is_word) outputs[i] = std::move(tensors_[step.outputs[i].index]);
    }
    step.runner->run(inputs, outputs);
    for (std::size_t i = 0; i < step.outputs.size(); ++i)
      store(step.outputs[i], std::move(outputs[i]));
    std::fill(inputs, outputs, Tensor());
  }

  Graph const& graph_;
  Tuple tensors_;
  mutable std::optional<bool> has_blocks_;
  std::optional<Fused> fused_;
};

/// A faster machine for a program that uses only scalars, which a map may call for each element.
class ScalarMachine final : public Machine {
 public:
  using Machine::Machine;

  void run(Tensor const* arguments, Tensor* results) override {
    std::uint64_t* const words = program_.words.data();
    for (auto const parameter : program_.parameters) words[parameter.index] = (arguments++)->bits();
    execute();
    for (auto const result : program_.results)
      (results++)->set_bits(result.dtype, words[result.index]);
  }
};

/// A faster machine for a program of one instruction on one argument, such as x + 1 or x * x.
/// Moving values in and out of registers would cost more than the instruction.
template <class T, class Operation>
class OneInstruction final : public Machine {
 public:
  OneInstruction(Graph const& graph, Program program) : Machine(graph, std::move(program)) {
    auto const& at = program_.code[0];
    is_unary_ = at.x == at.y;
    constant_ = std::bit_cast<T>(program_.words[at.x + at.y]);  // The argument is word 0.
    dtype_ = program_.results[0].dtype;
  }

  void run(Tensor const* argument, Tensor* result) override {
    auto const x = std::bit_cast<T>(argument->bits());
    result->set_bits(dtype_,
                     std::bit_cast<std::uint64_t>(Operation()(x, is_unary_ ? x : constant_)));
  }

 private:
  bool is_unary_;
  T constant_;
  DType dtype_;
};

template <class Kind>
std::unique_ptr<Runner> make_machine(Graph const& graph, Program& program) {
  return std::make_unique<Kind>(graph, std::move(program));
}

}  // namespace

std::unique_ptr<Runner> bind_compiled(Graph const& graph, Execution const& execution,
                                      bool optimize) {
  auto program = compile(graph, execution);
  if (optimize) add_shortcuts(program);
  if (!program.tensors.empty()) return make_machine<Machine>(graph, program);
  auto const at = program.code[0];
  if (program.code.size() == 2 && program.parameters.size() == 1 && program.results.size() == 1 &&
      (at.x == 0 || at.y == 0) && at.out == program.results[0].index) {
    using Bits = std::uint64_t;
    if (at.code == Code::add_integers)
      return make_machine<OneInstruction<Bits, std::plus<>>>(graph, program);
    if (at.code == Code::multiply_integers)
      return make_machine<OneInstruction<Bits, std::multiplies<>>>(graph, program);
    if (at.code == Code::add_doubles)
      return make_machine<OneInstruction<double, std::plus<>>>(graph, program);
    if (at.code == Code::multiply_doubles)
      return make_machine<OneInstruction<double, std::multiplies<>>>(graph, program);
  }
  return make_machine<ScalarMachine>(graph, program);
}

}  // namespace control_flow
