// Declares the op `accumulate`: add_n over a stream.
#include <fmt/format.h>

#include <benchdock/stream.hpp>

#include "accumulate_n/accumulator.hpp"
#include "accumulate_n/ops.hpp"

namespace accumulate_n {
namespace {

namespace bd = benchdock;
using Lengths = std::vector<std::int64_t>;

void validate(bd::Arguments const& arguments) {
  auto const inputs = arguments.get<bd::Stream>("inputs");
  auto const parts = inputs.parts();
  if (parts.size() != 1) {
    arguments.refuse(fmt::format("inputs must be single tensors, got tuples of {}", parts.size()));
  }
  if (inputs.length() == bd::endless) arguments.refuse("inputs must end, got an endless stream");
  type_of(arguments, parts[0].dtype);
  if (!arguments.has("shape")) return;
  auto const shape = arguments.get<Lengths>("shape");
  if (!bd::Shape(shape).fits(parts[0].dtype) ||
      !parts[0].admits({nullptr, parts[0].dtype, shape})) {
    arguments.refuse(fmt::format("shape must be that of the inputs, {}, got {}",
                                 bd::to_string(parts[0].shape), bd::to_string(shape)));
  }
}

/// The adder of the reference implementation. It keeps a copy of every input and passes them all to
/// add_n_reference, so its memory does grow with the number of inputs.
class Hoarder {
 public:
  Hoarder(Type type, std::size_t size, std::size_t bytes) : terms_{type, size}, bytes_(bytes) {}

  void add(void const* array) {
    auto const* const bytes = static_cast<char const*>(array);
    arrays_.push_back(copies_.emplace_back(bytes, bytes + bytes_).data());
  }

  void read(void* sum) const {
    add_n_reference({terms_.type, terms_.size, arrays_.data(), arrays_.size()}, sum);
  }

 private:
  Terms terms_;
  std::size_t bytes_;
  std::vector<std::vector<char>> copies_;
  std::vector<void const*> arrays_;
};

/// Adds up the stream `inputs`. `make_adder(type, first input)` returns an object with the `add`
/// and `read` functions of Accumulator.
template <class MakeAdder>
void accumulate(bd::Call const& call, MakeAdder make_adder) {
  auto const inputs = call.get<bd::Stream>("inputs");
  auto const dtype = inputs.parts()[0].dtype;
  auto cursor = inputs.open();
  auto element = cursor.next();
  if (!element) {
    if (!call.has("shape"))
      call.refuse("inputs must hold a tensor unless shape is given, got none");
    auto const zeros = call.output("sum", dtype, call.get<Lengths>("shape"));
    std::fill_n(static_cast<char*>(zeros.data()), zeros.bytes(), 0);
    return;
  }

  auto const first = (*element)[0];
  Lengths const shape(first.shape().begin(), first.shape().end());
  if (call.has("shape") && call.get<Lengths>("shape") != shape) {
    call.refuse(fmt::format("shape must be that of inputs[0], {}, got {}", bd::to_string(shape),
                            bd::to_string(call.get<Lengths>("shape"))));
  }
  auto adder = make_adder(type_of(call, dtype), first);
  for (std::size_t index = 0; element; element = cursor.next(), ++index) {
    require_alike(call, index, (*element)[0], dtype, shape);
    adder.add((*element)[0].data());
  }
  adder.read(call.output("sum", dtype, shape).data());
}

void make_trial(bd::Trial& trial) {
  bool const few = trial.index() < std::ssize(dtypes);
  visit_element(dtypes[trial.index() % std::ssize(dtypes)], [&]<class T>(T) {
    bd::Array<T> inputs({few ? 2 : 41, 3, 67});
    for (T& term : inputs) term = random_term<T>(trial.random());
    trial.set("inputs", bd::Stream::slice(inputs));
  });
  if (few) trial.set("shape", {3, 67});
}

void judge(bd::Outcome const& outcome) {
  auto const each = [inputs = outcome.get<bd::Stream>("inputs")](auto const& visit) {
    auto cursor = inputs.open();
    while (auto const element = cursor.next()) visit((*element)[0]);
  };
  judge_sum(outcome, each, std::numeric_limits<std::size_t>::max());
}

}  // namespace

void add_accumulate(bd::Plugin& plugin) {
  plugin
      .add_op("accumulate",
              "add_n over a stream. Each input is added as it arrives, so memory does not grow "
              "with their number.")
      .argument("inputs", bd::kind::stream, "tensors of one shape, and of a type that add_n takes")
      .argument("shape", bd::kind::integer.list().optional(),
                "what the inputs must have; with it, an empty stream gives zeros")
      .output("sum", bd::kind::tensor, "of the same shape and type")
      .default_impl("simd")
      .validate(validate)
      .trials(2 * std::ssize(dtypes), make_trial)
      .rule(judge);

  plugin.add_impl("accumulate", "reference", [](bd::Call& call) {
    accumulate(call,
               [](Type type, auto first) { return Hoarder(type, first.size(), first.bytes()); });
  });
  plugin.add_impl("accumulate", "simd", [](bd::Call& call) {
    accumulate(call, [](Type type, auto first) { return Accumulator(type, first.size()); });
  });
}

}  // namespace accumulate_n
