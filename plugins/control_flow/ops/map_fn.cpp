// Registers map_fn.
#include "control_flow/executors/map_fn.hpp"
#include "control_flow/graph/builder.hpp"
#include "control_flow/ops/arguments.hpp"
#include "control_flow/registration.hpp"

namespace control_flow {
namespace {

namespace bd = benchdock;
using Integer = std::int64_t;

void map_slices(bd::Call& call, int threads) {
  auto const elements = bridge::borrow(call.any_tensors("elements"));
  auto const rows = count_rows(elements, "elements");
  auto function = read_function(call, "fn");
  auto const allocate = [&](Spec const& stacked) {
    std::vector<void*> memory;
    for (auto const& type : stacked)
      memory.push_back(call.output("mapped", bridge::to_sdk(type.dtype), type.shape).data());
    return memory;
  };
  if (rows > 0) {
    return map_rows(
        elements, rows,
        {[&] { return function; }, allocate, call.get<Integer>("parallel_iterations"), threads});
  }
  // With no rows, the function is called once on zeros: only a call reveals its result types.
  Tuple zeros;
  Tuple results;
  for (auto const& type : row_spec(spec_of(elements)))
    zeros.push_back(Tensor::zeros(type.dtype, type.shape));
  function(zeros, results);
  allocate(stacked(spec_of(results), 0));
}

void make_map_trial(bd::Trial& trial) {
  Integer const rows = std::vector<Integer>{0, 1, 67}[trial.index()];
  auto const x = trial.random().tensor<float>({rows, 3});
  auto const k = trial.random().tensor<Integer>({rows}, 0, 2);
  auto const pick = [](bd::Tensor<float const> row, Integer column) {
    return std::tuple(row[column], row);
  };
  trial.set("fn", bd::Function(pick)).set("elements", std::vector<bd::Value>{x, k});
}

}  // namespace

void add_map_fn(bd::Plugin& plugin) {
  plugin
      .add_op("map_fn",
              "Applies fn to each slice along the first axis, and stacks the results in order")
      .argument("fn", bd::kind::function,
                "from one slice of each tensor; with no slices, it is called once on zeros")
      .argument("elements", bd::kind::tensor.tuple(), "one or more, with one first axis")
      .argument("parallel_iterations", bd::kind::integer, "the most calls at once",
                default_parallel_iterations)
      .output("mapped", bd::kind::tensor.tuple(), "one for each of fn's results")
      .default_impl("threaded")
      .validate([](bd::Arguments const& arguments) {
        check_parallel_iterations(arguments);
        count_rows(bridge::borrow(arguments.any_tensors("elements")), "elements");
      })
      .trials(3, make_map_trial)
      .tolerance(0);
  plugin.add_impl("map_fn", "reference", [](bd::Call& call) { map_slices(call, 1); });
  plugin.add_impl("map_fn", "threaded", [](bd::Call& call) { map_slices(call, call.threads()); });
}

}  // namespace control_flow
