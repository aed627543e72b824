// The shares, the order and the errors of rejection_resample, in both modes.
#include "resampling/resample.hpp"

#include <cmath>
#include <set>

#include "plugins/pipeline/elements.hpp"
#include "resampling/inputs.hpp"
#include "resampling/shares.hpp"

namespace resampling {
namespace {

using namespace pipeline;
using Weights = std::vector<double>;

Stream slices(Numbers const& labels) { return from_tensor_slices({Tensor::of(labels)}); }

Stream with_rows(Numbers const& labels) {
  return from_tensor_slices({Tensor::of(labels), Tensor::of(iota(0, std::ssize(labels)))});
}

struct InEachMode : testing::TestWithParam<Mode> {
  static Stream resample(Stream const& input, Settings settings) {
    settings.mode = GetParam();
    return rejection_resample(input, std::move(settings));
  }
};

INSTANTIATE_TEST_SUITE_P(Resampling, InEachMode, testing::Values(Mode::single, Mode::mixed),
                         [](auto const& mode) { return mode.index == 0 ? "single" : "mixed"; });

TEST_P(InEachMode, FiveEvenClassesReachTheTargetWithInitialAndWithout) {
  Weights const target{.9, .05, .05, 0, 0};
  for (auto const& initial : {std::optional(Weights(5, .2)), std::optional<Weights>()}) {
    auto const pairs = collect(resample(slices(even_labels(100'000, 5, 1)), {target, initial}));
    EXPECT_NEAR(pairs.size(), 100'000 * .2 / .9, 1000);
    EXPECT_EQ(find_wrong_share(numbers(pairs), target, 5), "");
    EXPECT_EQ(numbers(pairs, 0), numbers(pairs, 1));
  }
}

TEST_P(InEachMode, ASkewedInputIsMadeEvenByAnEstimate) {
  auto const pairs = resample(repeat(slices(zipf_labels(50'000, 100, 2))), {Weights(100, 1)});
  EXPECT_EQ(find_wrong_share(numbers(take(skip(pairs, 20'000), 30'000)), Weights(100, 1), 5), "");
}

TEST_P(InEachMode, ATargetEqualToInitialPassesEverything) {
  auto const labels = even_labels(5000, 3, 3);
  EXPECT_EQ(numbers(resample(slices(labels), {{.1, .2, .7}, {{1, 2, 7}}})), labels);
}

TEST_P(InEachMode, AClassThatNeitherComesNorIsWantedDoesNoHarm) {
  auto const labels =
      numbers(resample(slices(even_labels(20'000, 2, 4)), {{.7, .3, 0}, {{.5, .5, 0}}}));
  EXPECT_GT(labels.size(), 13'000);
  EXPECT_EQ(find_wrong_share(labels, Weights{.7, .3, 0}, 5), "");
}

TEST_P(InEachMode, WeightsAreNormalised) {
  auto const input = slices(even_labels(5000, 2, 5));
  auto const labels = numbers(resample(input, {{9, 1}, {{1e308, 1e308}}}));
  EXPECT_EQ(labels, numbers(resample(input, {{.9, .1}, {{.5, .5}}})));
  EXPECT_EQ(find_wrong_share(labels, Weights{.9, .1}, 5), "");
}

TEST_P(InEachMode, AFiniteOrEmptyInputEndsAndStaysEnded) {
  EXPECT_EQ(numbers(resample(range(0), {{1, 1}})), Numbers{});
  expect_same_every_way(resample(with_rows(even_labels(40, 3, 6)), {{3, 2, 1}}));
  expect_same_every_way(resample(with_rows(even_labels(3000, 40, 6)), {Weights(40, 1)}), all, 333);
  auto const features = Tensor::zeros(DType::float32, Axes{4, 3});
  expect_same_every_way(
      repeat(resample(from_tensor_slices({tensor<std::uint8_t>({4}, {0, 1, 1, 1}), features}),
                      {{1, 1}, {{1, 3}}})),
      30);
}

TEST_P(InEachMode, TheClassOfEachElementIsComputedOnce) {
  int64_t calls = 0;
  Settings settings{{3, 1}, {{1, 1}}};
  settings.class_of = [&](auto parts, Tuple& results) {
    ++calls;
    results = {static_cast<std::int16_t>(parts[0].template scalar<int64_t>() % 2)};
  };
  auto const cursor = resample(range(1000), settings).open({.optimize = true});
  std::vector<Tuple> pairs;
  collect(*cursor, pairs);
  EXPECT_EQ(cursor->counter("inputs"), calls);
  EXPECT_EQ(cursor->counter("outputs"), pairs.size());
  for (auto const& pair : pairs) EXPECT_EQ(pair[0], Tensor(pair[1].scalar<int64_t>() % 2));
}

TEST_P(InEachMode, AWantedClassThatNeverComesIsAnErrorAndNoHang) {
  Settings const settings{.target = {0, 1}, .initial = {{1, 1}}, .max_rejections = 1000};
  for (bool const optimize : {false, true}) {
    EXPECT_ERROR(collect(resample(repeat(range(1)), settings), {optimize}),
                 "more than 1000 elements in a row");
    Numbers labels(1001);
    labels.back() = 1;
    EXPECT_EQ(numbers(resample(repeat(slices(labels), 2), settings), {optimize}), (Numbers{1, 1}));
  }
}

TEST_P(InEachMode, AClassOutOfRangeIsAnErrorInItsPlace) {
  for (bool const optimize : {false, true}) {
    for (int64_t const wrong : {2, -1}) {
      std::vector<Tuple> read;
      EXPECT_ERROR(
          collect(*resample(slices({0, 1, wrong, 0}), {{1, 1}, {{1, 1}}}).open({optimize}), read),
          fmt::format("input element 2: expected a class from 0 to 1, got {}", wrong));
      EXPECT_EQ(numbers(read), (Numbers{0, 1}));
    }
  }
}

TEST(Resampling, SingleKeepsOrderAndMixedReadsLessButRepeats) {
  auto const input = with_rows(even_labels(20'000, 2, 7));
  auto const read = [&](Mode mode) {
    auto const cursor =
        rejection_resample(input, {.target = {3, 1}, .initial = {{1, 1}}, .mode = mode}).open();
    std::vector<Tuple> pairs;
    collect(*cursor, pairs, 5000);
    return numbers(pairs, 2);
  };
  auto const single = read(Mode::single);
  EXPECT_EQ(std::ranges::adjacent_find(single, std::greater_equal()), single.end());
  auto mixed = read(Mode::mixed);
  std::ranges::sort(mixed);
  EXPECT_NE(std::ranges::adjacent_find(mixed), mixed.end());
  EXPECT_LT(mixed.back(), single.back());
}

TEST(Resampling, EachPassOfARepeatDrawsAnew) {
  Numbers labels(18);
  std::fill_n(labels.begin(), 3, 1);
  auto const once =
      rejection_resample(slices(labels), {.target = {1, 1}, .initial = {{15, 3}}, .seed = 27});
  EXPECT_EQ(find_wrong_share(numbers(repeat(repeat(once, 50), 50)), Weights{1, 1}, 5), "");
  EXPECT_EQ(numbers(repeat(once, 9)), numbers(repeat(once, 9)));
}

TEST(Resampling, NoTwoPassesOfNestedRepeatsDrawAlike) {
  auto const once = rejection_resample(with_rows(even_labels(200, 2, 8)), {{3, 1}, {{1, 1}}});
  std::vector<Numbers> passes;
  for (auto const row : numbers(collect(repeat(repeat(once, 3), 3)), 2)) {
    if (passes.empty() || row <= passes.back().back()) passes.emplace_back();
    passes.back().push_back(row);
  }
  EXPECT_EQ(passes.size(), 9);
  EXPECT_EQ(std::set<Numbers>(passes.begin(), passes.end()).size(), 9);
}

TEST(Resampling, TheSeedPicksTheElements) {
  auto const rows = [](std::uint64_t seed) {
    return numbers(collect(rejection_resample(with_rows(even_labels(200, 2, 8)),
                                              {.target = {3, 1}, .seed = seed})),
                   2);
  };
  EXPECT_EQ(rows(1), rows(1));
  EXPECT_NE(rows(1), rows(2));
}

TEST(Resampling, BadWeightsAndClassesAreRefused) {
  auto const refusal = [](Settings const& settings, Stream const& input = range(2)) {
    return error_of([&] { collect(rejection_resample(input, settings)); });
  };
  using testing::StartsWith;
  EXPECT_EQ(refusal({{1, -1}}), "target[1]: expected a finite weight of 0 or more, got -1");
  EXPECT_THAT(refusal({{1, 1}, {{NAN, 1}}}), StartsWith("initial[0]: expected a finite weight"));
  EXPECT_THAT(refusal({{INFINITY}}), StartsWith("target[0]"));
  EXPECT_EQ(refusal({{0, 0}}), "target: expected a weight above 0, got all zeros");
  EXPECT_EQ(refusal({}), "target: expected a weight above 0, got none");
  EXPECT_EQ(refusal({{1, 1}, {{1, 1, 1}}}), "initial: expected 2 weights like target, got 3");
  EXPECT_THAT(refusal({{1, 1}, {{1, 0}}}), StartsWith("initial[1]: expected a share above 0"));
  EXPECT_THAT(refusal({.target = {1}, .max_rejections = -1}), StartsWith("max_rejections"));
  EXPECT_THAT(refusal({{1}}, from_tensors({0.0})),
              StartsWith("input: expected an integer scalar as the class, got float64"));
  EXPECT_THAT(refusal({{1}}, batch(range(1), 1)), StartsWith("input: expected an integer scalar"));
  EXPECT_EQ(refusal({.target = {1}, .class_of = [](auto, Tuple& results) { results = {0.F}; }}),
            "class_of: input element 0: expected one integer scalar, got [float32]");
}

TEST(Shares, AShareThatIsOffOrUnwantedIsNamed) {
  auto labels = even_labels(10'000, 2, 9);
  EXPECT_EQ(find_wrong_share(labels, Weights{1, 1, 0}, 5), "");
  EXPECT_THAT(find_wrong_share(labels, Weights{.55, .45}, 5),
              testing::StartsWith("class 0: expected about 5500"));
  labels.back() = 2;
  EXPECT_THAT(find_wrong_share(labels, Weights{1, 1, 0}, 5), testing::StartsWith("class 2"));
}

}  // namespace
}  // namespace resampling
