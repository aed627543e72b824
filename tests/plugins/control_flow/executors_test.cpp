// Known results, from every executor.
#include <malloc.h>

#include <cmath>

#include "control_flow/workloads.hpp"
#include "plugins/control_flow/graphs.hpp"

namespace control_flow {
namespace {

using pipeline::iota;

struct Each : testing::TestWithParam<std::pair<char const*, Executor>> {
  Execution execution{GetParam().second, 2};

  Tuple evaluate(GraphPtr const& graph, Tuple const& arguments) const {
    return run(*graph, arguments, execution);
  }

  Tensor apply(Tuple const& arguments,
               std::function<Value(Builder&, Values const&)> const& body) const {
    return evaluate(
        trace(spec_of(arguments), [&](Builder& b, Values const& v) { return Values{body(b, v)}; }),
        arguments)[0];
  }

  Tuple map_over(Tuple const& elements,
                 std::function<Values(Builder&, Values const&)> const& body) const {
    auto const function = trace(row_spec(spec_of(elements)), body);
    return evaluate(trace(spec_of(elements),
                          [&](Builder& b, Values const& v) { return b.map_fn(function, v); }),
                    elements);
  }
};

INSTANTIATE_TEST_SUITE_P(Executor, Each, testing::ValuesIn(executors),
                         [](auto const& named) { return named.param.first; });

Tuple scalars(pipeline::Numbers const& numbers) { return {numbers.begin(), numbers.end()}; }

Values square_by_transpose(Builder& b, Values const& y) {
  return {b.multiply(y[0], b.transpose(y[0]))};
}

TEST_P(Each, SumsZeroToNineWithAnyParallelIterations) {
  for (int64_t const parallel : {int64_t{1}, int64_t{3}, INT64_MAX}) {
    auto const sum = [](Builder& b, Values& v) { v[1] = b.add(v[1], v[0]); };
    EXPECT_EQ(evaluate(counted_loop(integers(2), 10, sum, {.parallel_iterations = parallel}),
                       scalars({0, 0})),
              scalars({10, 45}));
  }
}

TEST_P(Each, TestsFirstAndStopsAtTheLimit) {
  auto const count = [&](int64_t from, int64_t limit) {
    return evaluate(counted_loop(integers(1), 10, [](auto&, auto&) {}, {limit}), {from});
  };
  EXPECT_EQ(count(0, 3), scalars({3}));
  EXPECT_EQ(count(0, 99), scalars({10}));
  EXPECT_EQ(count(0, 0), scalars({0}));
  EXPECT_EQ(count(0, -1), scalars({0}));
  EXPECT_EQ(count(12, 3), scalars({12}));
}

TEST_P(Each, DoesNotTestOnceTheLimitIsReached) {
  for (int64_t const limit : {0, 3}) {
    auto const read = pipeline::calling(
        [limit](int64_t i) { return i < limit ? i : throw pipeline::Error("read past the end"); });
    auto const cond = trace(integers(1), [&](Builder& b, Values const& v) {
      return Values{b.less(b.call(read, v)[0], number(b, 10))};
    });
    auto const loop = trace(integers(1), [&](Builder& b, Values const& v) {
      return b.while_loop(cond, graph_of(pipeline::adding(1)), v, {.maximum_iterations = limit});
    });
    EXPECT_EQ(evaluate(loop, {int64_t{0}}), Tuple{Tensor(limit)});
  }
}

TEST_P(Each, RunsAHundredRoundsOfThreeSums) {
  auto const round = [](Builder& b, Values& v) {
    v[1] = b.add(v[1], number(b, 1));
    v[2] = b.add(v[2], number(b, 1));
    v[3] = b.add(v[3], b.add(v[1], v[2]));
  };
  EXPECT_EQ(evaluate(counted_loop(integers(4), 100, round), scalars({0, 0, 0, 0})),
            scalars({100, 100, 100, 10100}));
}

TEST_P(Each, ValuesMaySwapPlacesAndAOneByOneTensorStaysOne) {
  Spec const values{{}, type_of<float>({1, 1}), type_of<float>({1, 1})};
  auto const fibonacci = [](Builder& b, Values& v) { v = {v[0], v[2], b.add(v[1], v[2])}; };
  auto const one_by_one = [](float x) { return tensor<float>({1, 1}, {x}); };
  EXPECT_EQ(
      evaluate(counted_loop(values, 10, fibonacci), {int64_t{0}, one_by_one(0), one_by_one(1)}),
      (Tuple{int64_t{10}, one_by_one(55), one_by_one(89)}));
  EXPECT_EQ(
      evaluate(counted_loop(integers(3), 3, [](Builder&, Values& v) { std::swap(v[1], v[2]); }),
               scalars({0, 1, 2})),
      scalars({3, 2, 1}));
}

TEST_P(Each, MapsOverSlices) {
  auto const doubled = map_over({Tensor::of(iota(1, 7))}, [](Builder& b, Values const& x) {
    return Values{b.multiply(b.add(x[0], number(b, 3)), number(b, 2))};
  });
  EXPECT_EQ(doubled, Tuple{tensor<int64_t>({6}, {8, 10, 12, 14, 16, 18})});
  EXPECT_EQ(map_over({tensor<int>({2, 3}, {1, 2, 3, 4, 5, 6})}, square_by_transpose),
            Tuple{tensor<int>({2, 3}, {1, 4, 9, 16, 25, 36})});
  EXPECT_EQ(map_over({tensor<int>({1, 2, 2}, {1, 2, 3, 4})}, square_by_transpose),
            Tuple{tensor<int>({1, 2, 2}, {1, 6, 6, 16})});
  EXPECT_EQ(map_over({tensor<float>({0, 3}, {})}, square_by_transpose),
            Tuple{tensor<float>({0, 3}, {})});
  auto const several =
      map_over({tensor<int>({2, 2}, {1, 2, 3, 4}), tensor<int>({2}, {10, 20})},
               [](Builder& b, Values const& v) { return Values{v[1], b.add(v[0], v[1])}; });
  EXPECT_EQ(several, (Tuple{tensor<int>({2}, {10, 20}), tensor<int>({2, 2}, {11, 12, 23, 24})}));
}

TEST_P(Each, MapFnRefusesAxesAndResultsThatDifferAtRunTime) {
  auto const ragged =
      pipeline::typed("ragged", integers(1), {type_of<int>({varies})}, [](auto x, Tuple& out) {
        out = {Tensor::zeros(DType::int32, {x[0].template data<int64_t>(), 1})};
      });
  EXPECT_ERROR(map_over({Tensor::of(iota(1, 3))},
                        [&](Builder& b, Values const& v) { return b.call(ragged, v); }),
               "expected the results [int32(");
  auto const both = trace(Spec(2, type_of<int64_t>({varies})), [](Builder& b, Values const& v) {
    return b.map_fn(giving(1, integers(2)), v);
  });
  EXPECT_ERROR(evaluate(both, {Tensor::of(iota(0, 2)), Tensor::of(iota(0, 3))}),
               "elements[1]: expected a first axis of 2");
}

TEST(UniformMatrix, IsTheSameOnAnyNumberOfThreads) {
  auto const alone = uniform_matrix(3, 7, 1, 1);
  for (int const threads : {2, 3, 8}) {
    auto const shared = uniform_matrix(3, 7, 1, threads);
    EXPECT_TRUE(std::equal(alone.data<float>(), alone.data<float>() + 21, shared.data<float>()));
  }
}

TEST_P(Each, SquaresAMatrixLargeEnoughToBeStreamed) {
  auto const input = uniform_matrix(7, 600'001, 1, 2);
  auto const output = map_over({input}, square_by_transpose)[0];
  ASSERT_EQ(output.type(), input.type());
  EXPECT_TRUE(std::equal(input.data<float>(), input.data<float>() + input.size(),
                         output.data<float>(), [](float x, float y) { return x * x == y; }));
}

TEST_P(Each, AnIndexOutOfRangeRunsTheDefaultOrTheLastBranch) {
  auto const pick = [&](Tensor const& index, GraphPtr const& otherwise) {
    return apply({index},
                 [&](Builder& b, Values const& v) {
                   return b.switch_case(v[0], {giving(10), giving(20), giving(30)}, otherwise,
                                        {})[0];
                 })
        .scalar<int>();
  };
  EXPECT_THAT((std::vector{pick(-1, {}), pick(0, {}), pick(2, {}), pick(3, {})}),
              testing::ElementsAre(30, 10, 30, 30));
  EXPECT_THAT((std::vector{pick(std::int8_t{-1}, giving(0)), pick(2, giving(0)),
                           pick(int64_t{1} << 32U, giving(0))}),
              testing::ElementsAre(0, 30, 0));
}

TEST_P(Each, OnlyTheChosenBranchRuns) {
  auto const refuses = pipeline::calling([](int64_t) -> int64_t { fail("the wrong branch ran"); });
  auto const loops =
      counted_loop(integers(1), 5, [&](Builder& b, Values&) { b.call(refuses, {number(b, 0)}); });
  auto const choose = [&](bool predicate) {
    return apply({predicate, int64_t{0}}, [&](Builder& b, Values const& v) {
      return b.cond(v[0], graph_of(pipeline::adding(7)), loops, {v[1]})[0];
    });
  };
  EXPECT_EQ(choose(true), Tensor(int64_t{7}));
  EXPECT_ERROR(choose(false), "the wrong branch ran");
}

TEST_P(Each, AnErrorStopsTheLoopFreesItsValuesAndLeavesTheRunnerUsable) {
  std::atomic<int64_t> calls = 0;
  auto const fails_at_5 = pipeline::calling(
      [&](int64_t i) { return ++calls, i == 5 ? throw pipeline::Error("at 5") : i; });
  Spec const values{{}, type_of<float>({3})};
  auto const loop =
      counted_loop(values, 100'000, [&](Builder& b, Values& v) { b.call(fails_at_5, {v[0]}); },
                   {.parallel_iterations = 4});
  auto runner = control_flow::bind(*loop, execution);
  Tuple arguments{int64_t{0}, Tensor::zeros(DType::float32, values[1].shape)};
  Tuple results(2);
  EXPECT_ERROR(runner->run(arguments.data(), results.data()), "at 5");
  EXPECT_LE(calls, 5 + 4);

  arguments[0] = int64_t{99'990};
  runner->run(arguments.data(), results.data());
  EXPECT_EQ(results[0], Tensor(int64_t{100'000}));
  runner.reset();
  results.clear();
  void const* const memory = arguments[1].data();
  EXPECT_EQ(arguments[1].reuse(DType::float32, values[1].shape), memory)
      << "something still holds it";
}

TEST_P(Each, ALoopsMemoryDoesNotGrowWithItsIterations) {
  if (mallinfo2().uordblks == 0) GTEST_SKIP() << "the allocator keeps no count";
  execution.threads = 1;
  std::vector<std::size_t> used;
  used.reserve(2);
  auto const watch = pipeline::calling([&](int64_t i) {
    if (i % 50'000 == 100) used.push_back(mallinfo2().uordblks);
    return i;
  });
  auto const inner = counted_loop(integers(1), 2, [](auto&, auto&) {});
  auto const step = [&](Builder& b, Values& v) {
    b.call(watch, {v[0]});
    b.call(inner, {number(b, 0)});
    v[1] = b.tanh(v[1]);
  };
  evaluate(counted_loop({{}, type_of<float>({8})}, 51'000, step),
           {int64_t{0}, Tensor::zeros(DType::float32, Axes{8})});
  EXPECT_LT(used.at(1), used.at(0) + 16'384);
}

TEST_P(Each, SmallOpsBroadcastWrapAndSaturate) {
  auto const add = [](Builder& b, Values const& v) { return b.add(v[0], v[1]); };
  auto const less = [](Builder& b, Values const& v) { return b.less(v[0], v[1]); };
  EXPECT_EQ(apply({tensor<int>({2, 1}, {10, 20}), tensor<int>({3}, {1, 2, 3})}, add),
            tensor<int>({2, 3}, {11, 12, 13, 21, 22, 23}));
  EXPECT_EQ(apply({INT32_MAX, 1}, add), Tensor(INT32_MIN));
  EXPECT_EQ(
      apply({std::uint16_t{65535}}, [](Builder& b, Values const& v) { return b.square(v[0]); }),
      Tensor(std::uint16_t{1}));
  EXPECT_EQ(apply({1.5}, [](Builder& b, Values const& v) { return b.add(b.constant(2.0), v[0]); }),
            Tensor(3.5));
  EXPECT_EQ(
      apply({1.5}, [](Builder& b, Values const& v) { return b.multiply(v[0], b.constant(3.0)); }),
      Tensor(4.5));
  EXPECT_EQ(apply({-1, 1}, less), Tensor(true));
  EXPECT_EQ(apply({2.0, tensor<double>({3}, {1, 3, NAN})},
                  [&](Builder& b, Values const& v) { return b.cast(less(b, v), DType::int32); }),
            tensor<int>({3}, {0, 1, 0}));
  EXPECT_EQ(apply({tensor<float>({4}, {-1.9F, 1e30F, -1e30F, NAN})},
                  [](Builder& b, Values const& v) { return b.cast(v[0], DType::int32); }),
            tensor<int>({4}, {-1, INT32_MAX, INT32_MIN, 0}));
  EXPECT_EQ(apply({tensor<int>({2, 1, 3}, {1, 2, 3, 4, 5, 6})},
                  [](Builder& b, Values const& v) { return b.transpose(v[0]); }),
            tensor<int>({3, 1, 2}, {1, 4, 2, 5, 3, 6}));
  EXPECT_NEAR(
      apply({0.5}, [](Builder& b, Values const& v) { return b.tanh(v[0]); }).scalar<double>(),
      0.46211715726000974, 1e-15);
  auto const loose = trace(Spec(2, type_of<int64_t>({varies})), [&](Builder& b, Values const& v) {
    return Values{b.square(add(b.named("sum"), v))};
  });
  EXPECT_ERROR(evaluate(loose, {Tensor::of(iota(0, 2)), Tensor::of(iota(0, 3))}),
               "node \"sum\": expected shapes that broadcast");
}

TEST_P(Each, RunsTheCasesPipelinesWithAndWithoutOptimize) {
  auto const chain = chain_of_maps(1100, 5, add_one(1, execution));
  EXPECT_EQ(numbers(chain), iota(5, 1105));
  expect_same_every_way(chain, pipeline::all, 550);
  EXPECT_EQ(collect(map_fan_out(600, add_one(3, execution)), {true}),
            std::vector<Tuple>(600, scalars({1, 1, 1})));
  EXPECT_EQ(numbers(sequential(1000, execution), {true}), pipeline::Numbers{1000});
}

TEST_P(Each, AFunctionThatOnlyForwardsSharesItsArguments) {
  Tuple const arguments{Tensor::of(iota(0, 3)), 1.0};
  auto const swap = trace(spec_of(arguments), [](Builder& b, Values const& v) {
    return Values{b.identity(v[1]), b.transpose(v[0])};
  });
  EXPECT_THAT(swap->nodes, testing::IsEmpty());
  EXPECT_EQ(evaluate(swap, arguments)[1].data(), arguments[0].data());
  expect_same_every_way(
      map(repeat(pipeline::from_tensors(arguments), 3), to_function(swap, execution)));
}

}  // namespace
}  // namespace control_flow
