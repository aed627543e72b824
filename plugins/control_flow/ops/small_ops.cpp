// Registers the small ops that functions are built from. Each runs a graph of one node.
#include "common/bridge/bridge.hpp"
#include "control_flow/executors/executor.hpp"
#include "control_flow/graph/builder.hpp"
#include "control_flow/registration.hpp"

namespace control_flow {
namespace {

namespace bd = benchdock;

struct SmallOp {
  char const* name;
  char const* doc;
  int operands;
  Value (*build)(Builder&, Values const&, bd::Arguments const&);
};

DType read_dtype(bd::Arguments const& arguments) {
  auto const name = arguments.get<std::string>("dtype");
  for (int i = 0; i <= static_cast<int>(DType::float64); ++i) {
    if (to_string(static_cast<DType>(i)) == name) return static_cast<DType>(i);
  }
  fail("dtype: expected a name such as int32 or float64, got \"{}\"", name);
}

// clang-format off
constexpr SmallOp small_ops[] = {
    {"identity", "Gives x", 1,
     [](Builder& b, Values const& v, auto const&) { return b.identity(v[0]); }},
    {"add", "x + y, broadcast; integers wrap", 2,
     [](Builder& b, Values const& v, auto const&) { return b.add(v[0], v[1]); }},
    {"multiply", "x * y, broadcast; integers wrap", 2,
     [](Builder& b, Values const& v, auto const&) { return b.multiply(v[0], v[1]); }},
    {"square", "x * x", 1,
     [](Builder& b, Values const& v, auto const&) { return b.square(v[0]); }},
    {"less", "x < y, broadcast", 2,
     [](Builder& b, Values const& v, auto const&) { return b.less(v[0], v[1]); }},
    {"transpose", "Reverses the axes of x", 1,
     [](Builder& b, Values const& v, auto const&) { return b.transpose(v[0]); }},
    {"tanh", "The hyperbolic tangent of x, which is float32 or float64", 1,
     [](Builder& b, Values const& v, auto const&) { return b.tanh(v[0]); }},
    {"cast", "x as another type; a real goes towards zero, to an integer that fits", 1,
     [](Builder& b, Values const& v, auto const& call) { return b.cast(v[0], read_dtype(call)); }}};
// clang-format on

Tuple read_operands(SmallOp const& op, bd::Arguments const& arguments) {
  Tuple operands{bridge::borrow(arguments.any_tensor("x"))};
  if (op.operands == 2) operands.push_back(bridge::borrow(arguments.any_tensor("y")));
  return operands;
}

GraphPtr build(SmallOp const& op, bd::Arguments const& arguments) {
  return trace(spec_of(read_operands(op, arguments)), [&](Builder& b, Values const& v) {
    return Values{op.build(b.named(op.name), v, arguments)};
  });
}

struct Prepared {
  GraphPtr graph;
  std::unique_ptr<Runner> runner = control_flow::bind(*graph, {Executor::compiled});
};

void run_prepared(SmallOp const& op, bd::Call& call, Prepared& prepared) {
  auto const& [dtype, shape] = prepared.graph->types[prepared.graph->results[0]];
  void* const memory = call.output("result", bridge::to_sdk(dtype), shape).data();
  auto result = Tensor::in_place(dtype, shape, memory);
  prepared.runner->run(read_operands(op, call).data(), &result);
  if (result.data() != memory) result.write_to(memory, 0);
}

void make_trial(SmallOp const& op, bd::Trial& trial) {
  std::vector<std::int64_t> const shapes[] = {{}, {0, 3}, {37, 29}};
  auto const& shape = shapes[trial.index()];
  trial.set("x", trial.random().tensor<float>(shape, -20, 20));
  if (op.operands == 2)
    trial.set("y", trial.random().tensor<float>({shape.empty() ? 3 : shape[1]}, -20, 20));
  if (op.name == std::string_view("cast")) trial.set("dtype", "int32");
}

}  // namespace

void add_small_ops(bd::Plugin& plugin) {
  for (auto const& op : small_ops) {
    auto& added = plugin.add_op(op.name, op.doc).argument("x", bd::kind::tensor, "of any shape");
    if (op.operands == 2) added.argument("y", bd::kind::tensor, "of x's type");
    if (op.name == std::string_view("cast"))
      added.argument("dtype", bd::kind::text, "such as int32 or float64");
    added.output("result", bd::kind::tensor, op.doc)
        .validate([&op](bd::Arguments const& arguments) { build(op, arguments); })
        .trials(3, [&op](bd::Trial& trial) { make_trial(op, trial); })
        .tolerance(1e-6);
    plugin.add_impl(
        op.name, "reference", [&op](bd::Call& call) { return Prepared{build(op, call)}; },
        [&op](bd::Call& call, Prepared& prepared) { run_prepared(op, call, prepared); });
  }
}

}  // namespace control_flow
