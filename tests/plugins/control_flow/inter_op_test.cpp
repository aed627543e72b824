// The lowered form, and that work really overlaps. Each test waits for events, never for a time.
#include <oneapi/tbb/global_control.h>

#include <latch>

#include "control_flow/executors/lowering.hpp"
#include "plugins/control_flow/graphs.hpp"

namespace control_flow {
namespace {

struct InterOp : testing::Test {
  static constexpr int threads = 4;
  tbb::global_control also_on_fewer_cores{tbb::global_control::max_allowed_parallelism, threads};
  std::atomic<int64_t> max_open = 0;
  Execution execution{Executor::inter_op, threads, &max_open};

  std::atomic<int> running = 0;

  /// The calls on 0..count-1 return only once all of them have begun. No more may run at once.
  pipeline::FunctionPtr meeting(int count) {
    return pipeline::calling(
        [this, count, together = std::make_shared<std::latch>(count)](int64_t x) {
          EXPECT_LE(++running, count);
          if (x < count) together->arrive_and_wait();
          return --running, x;
        });
  }
};

TEST_F(InterOp, LowersNestedLoopsAndConditionsToTheFiveKindsOfNode) {
  auto const inner = counted_loop(integers(1), 3, [](auto&, auto&) {});
  auto const graph = counted_loop(integers(2), 5, [&](Builder& b, Values& v) {
    v[1] = b.cond(b.less(v[0], v[1]), inner, inner, {v[1]})[0];
  });
  std::map<Flow, int> counts;
  auto const frames = lower(*graph);
  for (auto const& frame : frames) {
    for (auto const& node : frame.nodes) {
      ++counts[node.kind];
      EXPECT_TRUE(node.source == nullptr || is_elementwise(node.source->op));
    }
  }
  EXPECT_EQ(frames.size(), 4);
  for (auto const kind : {Flow::enter, Flow::exit, Flow::next_iteration})
    EXPECT_EQ(counts[kind], 4);
  EXPECT_EQ(counts[Flow::merge], 4 + 1);
  EXPECT_EQ(counts[Flow::switch_on], 4 + 2);
}

TEST_F(InterOp, IterationsOverlapAndNeverMoreThanParallelIterationsAreOpen) {
  for (int const parallel : {1, 2, 3}) {
    auto const step = [&](Builder& b, Values& v) {
      v[1] = b.add(v[1], b.call(meeting(parallel), {v[0]})[0]);
    };
    auto const loop = counted_loop(integers(2), 200, step, {.parallel_iterations = parallel});
    EXPECT_EQ(run(*loop, {int64_t{0}, int64_t{0}}, execution)[1], Tensor(int64_t{19'900}));
    EXPECT_EQ(max_open, parallel);
  }
}

TEST_F(InterOp, IndependentNodesOverlap) {
  auto const meet = meeting(2);
  auto const graph = trace({}, [&](Builder& b, Values const&) {
    return Values{b.add(b.call(meet, {number(b, 0)})[0], b.call(meet, {number(b, 1)})[0])};
  });
  EXPECT_EQ(run(*graph, {}, execution), Tuple{int64_t{1}});
}

TEST_F(InterOp, MapFnHasParallelIterationsRowsInFlight) {
  Tuple const rows{Tensor::of(pipeline::iota(0, 20))};
  auto const graph = trace(spec_of(rows), [&](Builder& b, Values const& v) {
    return b.map_fn(graph_of(meeting(3)), v, 3);
  });
  EXPECT_EQ(run(*graph, rows, execution), rows);
}

TEST_F(InterOp, AnErrorOnAnotherThreadStopsALoopThatWouldNeverEnd) {
  auto const refuses = pipeline::calling([](int64_t) -> int64_t { fail("no"); });
  auto const graph = trace(integers(1), [&](Builder& b, Values const& v) {
    b.call(refuses, v);
    return b.call(counted_loop(integers(1), INT64_MAX, [](auto&, auto&) {}), v);
  });
  EXPECT_ERROR(run(*graph, {int64_t{0}}, execution), "no");
}

}  // namespace
}  // namespace control_flow
