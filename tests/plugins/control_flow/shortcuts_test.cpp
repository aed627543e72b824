// A loop gives the same values whether it is folded, run as machine code, or run node by node.
#include "control_flow/executors/shortcuts.hpp"

#include <random>

#include "control_flow/workloads.hpp"
#include "plugins/control_flow/graphs.hpp"

namespace control_flow {
namespace {

Tuple run_optimized(GraphPtr const& graph, Tuple const& arguments) {
  Tuple results(graph->results.size());
  bind_compiled(*graph, {Executor::compiled}, true)->run(arguments.data(), results.data());
  return results;
}

/// The values are i, its limit, its step, a sum, and the step of that sum.
GraphPtr striding_loop() {
  auto const cond =
      trace(integers(5), [](Builder& b, Values const& v) { return Values{b.less(v[0], v[1])}; });
  auto const body = trace(integers(5), [](Builder& b, Values const& v) {
    return Values{b.add(v[2], v[0]), v[1], v[2], b.add(v[3], v[4]), v[4]};
  });
  return trace(integers(5),
               [&](Builder& b, Values const& v) { return b.while_loop(cond, body, v); });
}

TEST(Shortcuts, AFoldedLoopEndsWhereTheLoopWould) {
  auto const loop = striding_loop();
  constexpr int64_t huge = int64_t{1} << 62;
  for (auto const& [from, limit, step] :
       std::initializer_list<std::array<int64_t, 3>>{{0, 10, 1},
                                                     {0, 10, 3},
                                                     {0, 9, 3},
                                                     {-7, -6, 5},
                                                     {5, 5, 1},
                                                     {9, 2, 1},
                                                     {3, 3, 0},
                                                     {INT64_MIN, huge, huge},
                                                     {1, 3 * (huge / 2), 3 * (huge / 2) - 12345},
                                                     {INT64_MIN + 5, 0, -2}}) {
    Tuple const given{from, limit, step, int64_t{4}, INT64_MAX - 2};
    EXPECT_EQ(run_optimized(loop, given), run(*loop, given, {Executor::single_threaded}))
        << from << " to " << limit << " by " << step;
  }
}

TEST(Shortcuts, ACountOfAnyLengthIsFolded) {
  EXPECT_EQ(collect(sequential(INT64_MAX, {}), {.optimize = true}).at(0), Tuple{INT64_MAX});
}

/// Changes some of the values but the first, in a loop that may hold another.
GraphPtr random_loop(Spec const& spec, std::mt19937_64& random, int depth) {
  auto const any_like = [&](std::size_t place) {
    return place % 2 + 2 * (random() % (spec.size() / 2));
  };
  return counted_loop(spec, static_cast<int64_t>(random() % 4), [&](Builder& b, Values& v) {
    for (auto steps = random() % (2 * spec.size()); steps > 0; --steps) {
      auto const place = 1 + random() % (spec.size() - 1);
      auto const x = v[any_like(place)];
      auto const y = v[any_like(place)];
      auto const kind = random() % 3;
      v[place] = kind == 0 ? x : kind == 1 ? b.add(x, y) : b.multiply(x, y);
    }
    if (depth == 0) return;
    auto const count = std::exchange(v[0], number(b, 0));
    v = b.call(random_loop(spec, random, depth - 1), v);
    v[0] = count;
  });
}

// The doubles are positive, so that no NaN comes about. The widest loops outnumber the registers.
TEST(Shortcuts, LoopsOnScalarsGiveTheSameValues) {
  std::size_t shortcuts = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    std::mt19937_64 random(seed);
    Tuple given{int64_t{0}, 1.5};
    for (auto pairs = random() % 24; pairs > 0; --pairs) {
      given.emplace_back(static_cast<int64_t>(random()));
      given.emplace_back(1 + static_cast<double>(random() % 100) / 1e4);
    }
    auto const loop = random_loop(spec_of(given), random, static_cast<int>(seed % 3));
    ASSERT_EQ(run_optimized(loop, given), run(*loop, given, {Executor::single_threaded})) << seed;
    auto program = compile(*loop, {});
    add_shortcuts(program);
    shortcuts += program.shortcuts.empty() ? 0 : 1;
  }
  EXPECT_GT(shortcuts, HAS_MACHINE_CODE ? 250 : 0);
}

}  // namespace
}  // namespace control_flow
