// Seeded random graphs, with loops and conditions inside one another, agree in every executor.
#include <random>

#include "plugins/control_flow/graphs.hpp"

namespace control_flow {
namespace {

/// Doubles pass through tanh after each step, since the bits of a NaN may depend on the code.
Spec const kinds{type_of<int64_t>(), type_of<double>(), type_of<std::int32_t>(),
                 type_of<int64_t>({3}), type_of<int64_t>({3, 3})};

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }

  Spec spec(std::size_t min_count, std::size_t kinds_used = kinds.size()) {
    Spec types(min_count + below(3));
    for (auto& type : types) type = kinds[below(kinds_used)];
    return types;
  }

  Tensor value(Type const& type) {
    auto made = Tensor::allocate(type.dtype, type.shape);
    pipeline::visit_among<int64_t, std::int32_t, double>(type.dtype, [&]<class T>(T) {
      for (T& x : std::span(made.mutable_data<T>(), made.size())) x = static_cast<T>(below(7)) - 2;
    });
    return made;
  }

  GraphPtr graph(Spec const& parameters, Spec const& results, int depth) {
    return trace(parameters, [&](Builder& b, Values values) {
      for (auto steps = below(6); steps > 0; --steps) {
        for (auto const made : depth > 0 && below(2) == 0 ? control(b, values, depth - 1)
                                                          : Values{compute(b, values)}) {
          values.push_back(made);
        }
      }
      return pick(b, values, results);
    });
  }

  int loops = 0;
  int conditions = 0;

 private:
  /// Mostly a recent value of the type, and sometimes a constant.
  Value pick(Builder& b, Values const& values, Type const& type) {
    for (auto i = values.size(); i-- > 0;) {
      if (b.type(values[i]) == type && below(3) != 0) return values[i];
    }
    return b.constant(value(type));
  }

  Values pick(Builder& b, Values const& values, Spec const& types) {
    Values picked;
    for (auto const& type : types) picked.push_back(pick(b, values, type));
    return picked;
  }

  Value compute(Builder& b, Values const& values) {
    auto const& type = kinds[below(kinds.size())];
    auto const x = pick(b, values, type);
    auto const y = pick(b, values, type.is_scalar() || below(2) == 0 ? type : kinds[3 * below(2)]);
    bool const is_real = type.dtype == DType::float64;
    switch (below(6)) {
      case 0:
        return b.cast(b.less(y, x), type.dtype);
      case 1:
        return is_real ? b.tanh(b.multiply(x, y)) : b.multiply(y, x);
      case 2:
        return type.is_scalar() ? b.cast(x, kinds[below(3)].dtype) : b.transpose(x);
      case 3:
        return b.call(pipeline::adding(1), {pick(b, values, kinds[0])})[0];
      default:
        return is_real ? b.tanh(b.add(x, y)) : b.add(x, y);
    }
  }

  Values control(Builder& b, Values const& values, int depth) {
    auto const in = spec(1);
    auto const out = spec(0);
    auto const arguments = pick(b, values, in);
    auto const integers_picked = pick(b, values, integers(2));
    auto const parallel = static_cast<int64_t>(below(4)) + 1;
    std::vector<GraphPtr> branches;
    switch (below(6)) {
      case 0:
      case 1:
        ++conditions;
        for (auto count = 2 + below(2); count > 0; --count)
          branches.push_back(graph(in, out, depth));
        if (branches.size() == 3)
          return b.switch_case(integers_picked[0], branches, below(2) == 0 ? branches[0] : nullptr,
                               arguments);
        return b.cond(b.less(integers_picked[0], integers_picked[1]), branches[0], branches[1],
                      arguments);
      case 2:
        return b.map_fn(graph({kinds[0], kinds[3]}, {kinds[3 * below(2)]}, depth),
                        pick(b, values, Spec{kinds[3], kinds[4]}), parallel);
      case 3: {
        ++loops;
        auto const test = graph(in, integers(2), depth);
        auto const cond = trace(in, [&](Builder& c, Values const& v) {
          auto const sides = c.call(test, v);
          return Values{c.less(sides[0], sides[1])};
        });
        return b.while_loop(cond, graph(in, in, depth), arguments,
                            {static_cast<int64_t>(below(5)), parallel});
      }
      default:
        return count_up(b, arguments, in, depth, parallel);
    }
  }

  Values count_up(Builder& b, Values arguments, Spec const& in, int depth, int64_t parallel) {
    ++loops;
    Spec all = in;
    all.insert(all.begin(), kinds[0]);
    arguments.insert(arguments.begin(), number(b, 0));
    auto const step = [body = graph(all, in, depth)](Builder& c, Values& v) {
      std::ranges::copy(c.call(body, v), v.begin() + 1);
    };
    return b.call(
        counted_loop(all, static_cast<int64_t>(below(5)), step, {.parallel_iterations = parallel}),
        arguments);
  }

  std::mt19937_64 random_;
};

TEST(RandomGraphs, GiveTheSameResultsFromEveryExecutor) {
  int loops = 0;
  int conditions = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Generator generator(seed);
    auto const graph = generator.graph(generator.spec(1), kinds, 3);
    auto const reference = bind_single_threaded(*graph);
    std::unique_ptr<Runner> const others[] = {bind_compiled(*graph, {Executor::compiled, 2}, false),
                                              bind_compiled(*graph, {Executor::compiled, 2}, true),
                                              bind_inter_op(*graph, {Executor::inter_op, 1}),
                                              bind_inter_op(*graph, {Executor::inter_op, 4})};
    Tuple expected(kinds.size());
    Tuple found(kinds.size());
    for (int again = 0; again < 2; ++again) {
      Tuple arguments;
      for (auto const& type : graph->parameters) arguments.push_back(generator.value(type));
      reference->run(arguments.data(), expected.data());
      for (auto const& other : others) {
        other->run(arguments.data(), found.data());
        ASSERT_EQ(found, expected) << "seed " << seed << ", runner " << &other - others;
      }
    }
    loops += generator.loops;
    conditions += generator.conditions;
  }
  EXPECT_GT(std::min(loops, conditions), 2000);
}

TEST(RandomGraphs, OfScalarsGiveTheSameElementsFusedAndInBlocks) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Generator generator(seed);
    auto stream = pipeline::range(-3, 600);
    for (int maps = 0; maps < 3; ++maps) {
      auto const graph = generator.graph(stream.spec(), generator.spec(1, 3), 0);
      stream = map(stream, to_function(graph));
    }
    ASSERT_EQ(collect(stream, {.optimize = true}), collect(stream)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace control_flow
