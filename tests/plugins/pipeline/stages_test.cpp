// What each stage gives, declares and refuses.
#include "common/bridge/bridge.hpp"
#include "common/pipeline/stats.hpp"
#include "plugins/pipeline/random_pipeline.hpp"
#include "sdk/streams/message_runtime.hpp"

namespace pipeline {
namespace {

FunctionPtr below(int64_t bound) {
  return elementwise<int64_t>({}, [bound](int64_t x) { return x < bound; });
}

/// Element i holds i zeros.
Stream ragged(int64_t length) {
  return map(range(length),
             typed("ragged", {Type()}, {type_of<int64_t>({varies})}, [](auto x, Tuple& out) {
               out = {Tensor::zeros(DType::int64, {x[0].template data<int64_t>(), 1})};
             }));
}

TEST(Stages, ARangeGoesEitherWayAndToTheEndsOfTheIntegers) {
  EXPECT_EQ(numbers(range(2, 9, 3)), (Numbers{2, 5, 8}));
  EXPECT_EQ(numbers(range(3, -3, -3), {true}), (Numbers{3, 0}));
  EXPECT_EQ(numbers(range(5, 5)), Numbers{});
  EXPECT_EQ(numbers(range(INT64_MIN, INT64_MAX, INT64_MAX)),
            (Numbers{INT64_MIN, -1, INT64_MAX - 1}));
  EXPECT_ERROR(range(INT64_MIN, INT64_MAX), "does not fit");
  EXPECT_ERROR(range(0, 1, 0), "range: step");
}

TEST(Stages, TensorsAreOneElementOrSlicedTogether) {
  auto const matrix = tensor<float>({2, 2}, {1, 2, 3, 4});
  auto const labels = tensor<std::int32_t>({2}, {7, 8});
  EXPECT_EQ(collect(from_tensors({matrix, 5.0})), (std::vector<Tuple>{{matrix, 5.0}}));
  auto const slices = from_tensor_slices({matrix, labels});
  EXPECT_EQ(collect(slices),
            (std::vector<Tuple>{{tensor<float>({2}, {1, 2}), 7}, {tensor<float>({2}, {3, 4}), 8}}));
  EXPECT_EQ(collect(batch(slices, 2)), (std::vector<Tuple>{{matrix, labels}}));
  expect_same_every_way(prefetch(unbatch(batch(repeat(slices, 3), 4)), 2));
  expect_same_every_way(batch(from_tensor_slices({Tensor::zeros(DType::float16, Axes{3, 0})}), 2));
  EXPECT_ERROR(from_tensor_slices({1.0}),
               "tensors[0]: expected a first axis to slice, got a scalar");
  EXPECT_ERROR(from_tensor_slices({matrix, Tensor::of(iota(0, 3))}),
               "tensors[1]: expected a first axis of 2");
}

TEST(Stages, LengthsAreFiniteEndlessOrUnknown) {
  EXPECT_EQ(batch(range(25), 10).length(), 3);
  EXPECT_EQ(unbatch(batch(range(25), 10, Remainder::dropped)).length(), 20);
  EXPECT_EQ(unbatch(batch(range(25), 10)).length(), unknown);
  EXPECT_EQ(skip(repeat(range(2)), 5).length(), endless);
  EXPECT_EQ(take(repeat(range(2)), 5).length(), 5);
  EXPECT_EQ(repeat(range(0)).length(), 0);
  EXPECT_EQ(repeat(range(INT64_MAX), 2).length(), unknown);
  EXPECT_EQ(take(filter(range(9), below(3)), 5).length(), unknown);
}

TEST(Stages, AnEndlessRepeatOfNothingEnds) {
  EXPECT_EQ(numbers(repeat(filter(range(9), below(0)))), Numbers{});
  EXPECT_EQ(numbers(repeat(range(0)), {true}), Numbers{});
}

TEST(Stages, ShapesMayVaryButNotWithinABatch) {
  EXPECT_EQ(collect(unbatch(ragged(4))).size(), 6);
  expect_same_every_way(batch(ragged(4), 1));
  EXPECT_ERROR(collect(batch(ragged(4), 2)),
               "element 1 of a batch: expected the shape (0) like the first, got (1)");
}

TEST(Stages, BadSettingsAndTypesAreRefusedWhenBuilt) {
  EXPECT_ERROR(batch(range(1), 0), "batch: size: expected at least 1, got 0");
  EXPECT_ERROR(prefetch(range(1), INT64_MAX), "prefetch: count: expected at most");
  EXPECT_ERROR(parallel_map(range(1), adding(1), 0), "calls: expected at least 1");
  EXPECT_ERROR(skip(range(1), -1), "skip: count");
  EXPECT_ERROR(take(range(1), -1), "take: count");
  EXPECT_ERROR(repeat(range(1), -5), "repeat: count");
  EXPECT_ERROR(unbatch(range(1)), "got a scalar");
  EXPECT_ERROR(map(range(1), adding(1, {2})),
               "the function takes [int64(2)], and is given [int64]");
  EXPECT_ERROR(filter(range(1), adding(1)), "a predicate that gives [bool]");
  EXPECT_ERROR(from_tensors({}), "at least one part");
  EXPECT_ERROR(collect(batch(range(1), INT64_MAX)), "cannot have the shape");
}

TEST(Stages, AnErrorComesAfterEveryElementBeforeIt) {
  auto const failing =
      map(range(2000), calling([](int64_t x) { return x == 700 ? throw Error("at 700") : x; }));
  use_message_runtime();
  for (auto const& stream :
       {map(failing, adding(0)), filter(failing, below(9999)), prefetch(failing, 8),
        parallel_map(failing, adding(0), 4), take(repeat(failing), 9999),
        bridge::from_sdk(bridge::to_sdk(failing))}) {
    for (bool const optimize : {false, true}) {
      std::vector<Tuple> read;
      EXPECT_ERROR(collect(*stream.open({optimize}), read), "at 700");
      EXPECT_EQ(numbers(read), iota(0, 700)) << describe(stream);
    }
  }
}

TEST(Stages, StatsCountEachStagesElements) {
  for (bool const optimize : {false, true}) {
    Stats stats;
    collect(batch(filter(repeat(range(10), 2), below(3)), 4),
            {.optimize = optimize, .stats = &stats});
    std::map<std::string, int64_t> counts;
    for (auto const& stage : stats.stages()) counts[stage.name] = stage.elements;
    EXPECT_EQ(counts,
              (decltype(counts){
                  {"range(0, 10, 1)", 20}, {"repeat(2)", 20}, {"filter", 6}, {"batch(4)", 2}}));
  }
}

TEST(Stages, LongStreamsAreTheSameInBlocks) {
  auto const odd = elementwise<int64_t>({}, [](int64_t x) { return x % 2 == 1; });
  expect_same_every_way(skip(filter(map(repeat(range(1300), 3), adding(1)), odd), 600), all, 701);
}

TEST(RandomPipelines, GiveTheirModelsElementsEveryWayAndAcrossTheBoundary) {
  use_message_runtime();
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    std::mt19937_64 random(seed);
    auto [stream, expected] = random_pipeline(random);
    if (seed % 3 == 0) stream = bridge::from_sdk(bridge::to_sdk(stream));
    ASSERT_EQ(numbers(stream), expected) << describe(stream);
    EXPECT_THAT(stream.length(), testing::AnyOf(unknown, std::ssize(expected))) << describe(stream);
    expect_same_every_way(stream, all, expected.size() > 30 ? 7 : 1);
  }
}

}  // namespace
}  // namespace pipeline
