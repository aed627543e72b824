// Ill-typed graphs are refused when they are built, with the node named.
#include "plugins/control_flow/graphs.hpp"

namespace control_flow {
namespace {

struct Building : testing::Test {
  Builder b{{type_of<int64_t>(), type_of<float>({2, 3}), type_of<bool>(), {DType::float16, {4}}}};
  Value i = b.arguments()[0];
  Value matrix = b.arguments()[1];
  Value flag = b.arguments()[2];
  Value halves = b.arguments()[3];
};

TEST_F(Building, OperandsMustAgreeAndBeServed) {
  EXPECT_ERROR(b.add(i, matrix),
               "node \"add_0\": expected operands of one dtype, got int64 and float32");
  auto const flipped = b.transpose(matrix);
  EXPECT_ERROR(b.named("energy").multiply(matrix, flipped),
               "node \"energy\": expected shapes that broadcast, got (2, 3) and (3, 2)");
  EXPECT_ERROR(b.tanh(i), "node \"tanh_1\": expected float32 or float64, got int64");
  EXPECT_ERROR(b.square(halves), "got float16");
  EXPECT_ERROR(b.cast(i, DType::bfloat16), "got bfloat16");
  EXPECT_ERROR(Builder({}).square(i), "input 0 is a value of another graph");
  EXPECT_ERROR(b.call(pipeline::adding(1), {flag}), "node \"call_1\": the function takes [int64]");
  EXPECT_ERROR(b.call(first_below(integers(1), 1), {}), "the graph takes [int64], and is given []");
}

TEST_F(Building, ALoopMustKeepItsValuesTypes) {
  auto const cond = first_below(integers(1), 3);
  auto const keeps = giving(int64_t{1}, integers(1));
  EXPECT_ERROR(b.while_loop(cond, giving(1.0, integers(1)), {i}),
               "node \"while_loop_0\": expected body to keep the types [int64], got [float64]");
  EXPECT_ERROR(b.while_loop(cond, giving(tensor<int64_t>({1}, {1}), integers(1)), {i}),
               "got [int64(1)]");
  EXPECT_ERROR(b.while_loop(keeps, keeps, {i}), "expected cond to give [bool], got [int64]");
  EXPECT_ERROR(b.while_loop(cond, keeps, {i, i}),
               "body takes [int64], and is given [int64, int64]");
  EXPECT_ERROR(b.while_loop(cond, keeps, {}), "at least one value");
  EXPECT_ERROR(b.while_loop(nullptr, keeps, {i}), "cond is missing");
  EXPECT_ERROR(b.while_loop(cond, keeps, {i}, {.parallel_iterations = 0}),
               "parallel_iterations: expected at least 1, got 0");
}

TEST_F(Building, ASelectorIsAScalarAndBranchesAgree) {
  EXPECT_ERROR(b.cond(i, giving(1), giving(2), {}),
               "node \"cond_0\": expected a predicate that is a bool scalar, got int64");
  EXPECT_ERROR(b.switch_case(matrix, {giving(1)}, nullptr, {}),
               "an integer scalar, got float32(2, 3)");
  EXPECT_ERROR(b.switch_case(i, {}, giving(1), {}), "at least one branch");
  EXPECT_ERROR(b.switch_case(i, {giving(1)}, giving(1.0), {}),
               "expected branch 1 to give [int32] like the first, got [float64]");
  auto const either =
      b.cond(flag, giving(tensor<int>({1}, {1})), giving(tensor<int>({2}, {1, 2})), {});
  EXPECT_EQ(b.type(either[0]), type_of<int>({varies}));
}

TEST_F(Building, MapFnNeedsOneFirstAxis) {
  EXPECT_ERROR(b.map_fn(giving(1), {i}),
               "node \"map_fn_0\": elements[0]: expected a first axis to slice, got a scalar");
  EXPECT_ERROR(b.map_fn(giving(1), {matrix, halves}), "elements[1]: expected a first axis of 2");
  EXPECT_ERROR(b.map_fn(giving(1), {matrix}), "fn takes [], and is given [float32(3)]");
}

}  // namespace
}  // namespace control_flow
