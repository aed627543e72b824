// Whatever is chosen, the elements are the same, and none is lost.
#include "choose_fastest/choose.hpp"
#include "plugins/pipeline/random_pipeline.hpp"

namespace choose_fastest {
namespace {

using namespace pipeline;

Stream as_is(Stream const& input) { return input; }
Stream map_then_batch(Stream const& input) { return batch(map(input, adding(0)), 10); }
Stream batch_then_map(Stream const& input) { return map(batch(input, 10), adding(0, {varies})); }
Stream zeros_in_blocks() { return batch(repeat(from_tensors({int64_t{0}}), 1000), 100); }

/// It jumps about, so that the choices are arbitrary, and runs are short.
Clock erratic_clock(std::uint64_t seed) {
  return [random = std::make_shared<std::mt19937_64>(seed), now = std::make_shared<Duration>()] {
    return *now += Duration((*random)() % 16 == 0 ? 1e6 : static_cast<double>((*random)() % 100));
  };
}

struct WithEachPolicy : testing::TestWithParam<Policy> {
  static Stream choose(Stream const& input, std::vector<Branch> branches, Settings settings = {}) {
    settings.policy = GetParam();
    return branch(input, std::move(branches), settings);
  }

  static void expect_gives(Stream const& stream, Numbers const& expected, std::size_t count) {
    auto const elements = collect(stream);
    EXPECT_EQ(numbers(elements), expected);
    EXPECT_EQ(elements.size(), count);
    expect_same_every_way(stream);
  }
};

INSTANTIATE_TEST_SUITE_P(Branch, WithEachPolicy, testing::Values(Policy::once, Policy::adaptive),
                         [](auto const& policy) {
                           return policy.index == 0 ? "once" : "adaptive";
                         });

TEST_P(WithEachPolicy, IdentitiesGiveTheInputDeclaredAsScalars) {
  auto const output = choose(range(5), {as_is, as_is});
  expect_gives(output, iota(0, 5), 5);
  EXPECT_EQ(output.spec(), Spec{type_of<int64_t>()});
  expect_gives(choose(range(0), {as_is, as_is}), {}, 0);
  expect_gives(choose(range(50), {as_is}), iota(0, 50), 50);
}

TEST_P(WithEachPolicy, BranchesMayCaptureValues) {
  auto const adds = [](auto captured) -> Branch {
    auto const add = elementwise<int64_t>(
        {}, [captured](int64_t x) { return x + static_cast<int64_t>(captured); });
    return [add](Stream const& input) { return map(input, add); };
  };
  for (auto const count : {std::optional<int64_t>(), std::optional<int64_t>(3)}) {
    expect_gives(choose(range(10), {adds(int64_t{1}), adds(std::int32_t{1})},
                        {.elements_per_branch = count}),
                 iota(1, 11), 10);
  }
}

TEST_P(WithEachPolicy, BatchesComeWholeAndTheLengthIsDivided) {
  for (auto const& [inputs, outputs] : {std::pair(100, 10), std::pair(25, 3), std::pair(500, 50)}) {
    auto const output = choose(range(inputs), {map_then_batch, batch_then_map}, {10, 1});
    expect_gives(output, iota(0, inputs), outputs);
    EXPECT_EQ(output.length(), outputs);
    EXPECT_EQ(collect(output), collect(batch(range(inputs), 10)));
  }
  EXPECT_EQ(choose(repeat(range(1)), {as_is}).length(), endless);
}

TEST_P(WithEachPolicy, TheResultMayBeRepeated) {
  auto const zeros = repeat(from_tensors({int64_t{0}}), 10);
  expect_gives(repeat(choose(zeros, {map_then_batch, batch_then_map}, {10, 1}), 10), Numbers(100),
               10);
}

TEST_P(WithEachPolicy, BranchesThatPrefetchKeepTheOrder) {
  auto const ahead = [](int64_t count) -> Branch {
    return [count](Stream const& input) { return prefetch(input, count); };
  };
  expect_gives(choose(range(100), {ahead(1), ahead(2)}), iota(0, 100), 100);
}

TEST_P(WithEachPolicy, ATrialThatGivesMoreThanTheRatioSaysIsDrained) {
  auto const exact = choose(zeros_in_blocks(), {unbatch, unbatch}, {1, 100, 100});
  EXPECT_EQ(exact.length(), 1000);
  expect_gives(exact, Numbers(1000), 1000);
  expect_gives(choose(zeros_in_blocks(), {unbatch, unbatch}, {1, 10, 100}), Numbers(1000), 1000);
}

TEST_P(WithEachPolicy, ABranchMayOpenItsInputOnlyOnce) {
  auto const repeats = [](Stream const& input) { return repeat(input, 10); };
  EXPECT_ERROR(collect(choose(from_tensors({int64_t{0}}), {repeats, repeats}, {1, 10, 10})),
               "may open its input only once");
  auto const peeks = [](Stream const& input) { return collect(input), input; };
  EXPECT_ERROR(choose(range(1), {peeks}), "branches[0]: a branch may open its input only when");
}

TEST_P(WithEachPolicy, TooFewOutputsAreAnErrorThatNamesTheRatio) {
  EXPECT_ERROR(collect(choose(range(100), {map_then_batch, map_then_batch})),
               "gave 1 outputs for 10 inputs");
  auto const stops = [](Stream const& input) { return take(input, 15); };
  for (bool const optimize : {false, true}) {
    EXPECT_ERROR(collect(choose(range(1000), {stops, stops}), {optimize}),
                 "the ratio 1/1 is wrong");
  }
}

TEST_P(WithEachPolicy, BadSettingsAreRefused) {
  EXPECT_ERROR(choose(zeros_in_blocks(), {unbatch, unbatch}, {1, 100, 10}),
               "10 is not divisible by the denominator");
  EXPECT_ERROR(choose(range(1), {}), "branches: expected at least one");
  EXPECT_ERROR(choose(range(1), {as_is}, {0, 1}), "ratio_numerator: expected at least 1, got 0");
  EXPECT_ERROR(choose(range(1), {as_is}, {1, -1}), "ratio_denominator: expected at least 1");
  EXPECT_ERROR(choose(range(1), {as_is}, {1, 1, 0}), "elements_per_branch: expected at least 1");
  EXPECT_ERROR(choose(range(1), {as_is}, {1000, 1, INT64_MAX}),
               "elements_per_branch: expected at most");
  EXPECT_ERROR(choose(range(1), {as_is, map_then_batch}),
               "branches[1]: expected elements of [int64]");
}

TEST_P(WithEachPolicy, NothingIsComputedTwice) {
  int64_t reads = 0;
  int64_t maps = 0;
  auto const counts = [f = calling([&](int64_t x) { return ++maps, x; })](Stream const& input) {
    return map(input, f);
  };
  auto const input = map(range(3000), calling([&](int64_t x) { return ++reads, x; }));
  EXPECT_EQ(numbers(choose(input, {counts, counts, counts}, {.clock = erratic_clock(1)})),
            iota(0, 3000));
  EXPECT_EQ(reads, 3000);
  EXPECT_EQ(maps, 3000);
}

TEST_P(WithEachPolicy, RandomPipelinesAreTheSameThroughAnyChoiceOfBranches) {
  std::vector<Branch> const equals{
      as_is,
      [](Stream const& input) { return map(map(input, adding(4)), adding(-4)); },
      [](Stream const& input) { return unbatch(batch(input, 4)); },
      [](Stream const& input) { return prefetch(input, 3); },
      [](Stream const& input) { return parallel_map(input, adding(0), 3); },
      [](Stream const& input) { return repeat(input, 1); },
      [](Stream const& input) {
        return branch(input, {as_is, as_is}, {.elements_per_branch = 2});
      }};
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    std::mt19937_64 random(seed);
    auto const [input, expected] = random_pipeline(random);
    std::vector<Branch> branches(random() % 3 + 1);
    for (auto& chosen : branches) chosen = equals[random() % equals.size()];
    auto const output = choose(
        input, branches, {.elements_per_branch = random() % 3 + 1, .clock = erratic_clock(seed)});
    ASSERT_EQ(numbers(output), expected) << describe(output);
    expect_same_every_way(output, all, expected.size() > 30 ? 5 : 1);
  }
}

TEST(Streams, EqualOnesGiveTheirElementsWhicheverIsChosen) {
  for (int64_t const experiments : {1, 10, 50}) {
    auto const output = stream({range(20), prefetch(range(20), 2), unbatch(batch(range(20), 3))},
                               experiments, erratic_clock(2));
    EXPECT_EQ(numbers(output), iota(0, 20));
    EXPECT_EQ(output.length(), 20);
    expect_same_every_way(output);
  }
}

TEST(Streams, ThatDifferAreRefused) {
  EXPECT_ERROR(stream({range(1)}), "expected at least 2 streams, got 1");
  EXPECT_ERROR(stream({range(1), range(1)}, 0), "experiments: expected at least 1");
  EXPECT_ERROR(stream({range(1), from_tensors({0.0})}), "inputs[1]: expected elements of [int64]");
  EXPECT_ERROR(
      stream({batch(range(2), 2, Remainder::dropped), batch(range(3), 3, Remainder::dropped)}),
      "got [int64(3)]");
  EXPECT_ERROR(stream({range(1), range(2)}), "inputs[1]: expected the length 1");
  EXPECT_ERROR(stream({range(1), repeat(range(1))}), "got endless");
  EXPECT_ERROR(collect(stream({range(5), unbatch(batch(range(3), 2))})),
               "it ended after 3 elements");
}

}  // namespace
}  // namespace choose_fastest
