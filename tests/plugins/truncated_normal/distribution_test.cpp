// Tests the samplers against exact moments and quantiles, and at the ends of the number range.
#include <algorithm>
#include <random>

#include "plugins/compute/each_target.hpp"
#include "plugins/truncated_normal/exact.hpp"
#include "truncated_normal/sample.hpp"
#include "truncated_normal/scalar_formulas.hpp"

namespace truncated_normal {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();

template <class T>
class Samples : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Samples, Reals);

template <class T>
double ulp_at(double x) {
  return std::numeric_limits<T>::epsilon() * std::abs(x);
}

/// Within 5 standard errors, and an ulp.
template <class T>
void expect_to_match(std::vector<T> const& samples, Exact const& exact) {
  SCOPED_TRACE(exact.given);
  auto const count = static_cast<double>(samples.size());
  double sum = 0;
  double squares = 0;
  for (T const sample : samples) {
    ASSERT_TRUE(std::isfinite(sample) && sample >= exact.given.min && sample <= exact.given.max);
    sum += sample - exact.mean;
    squares += (sample - exact.mean) * (sample - exact.mean);
  }
  double const error = 5 * exact.stddev / std::sqrt(count) + ulp_at<T>(exact.mean);
  EXPECT_NEAR(sum / count, 0, error);
  EXPECT_NEAR(std::sqrt(squares / count), exact.stddev, error * std::sqrt(2));  // at kurtosis 9
  for (auto const& [level, quantile] : exact.quantiles) {
    auto const share_below = [&](double limit) {
      return std::ranges::count_if(samples, [&](T x) { return x <= limit; }) / count;
    };
    double const margin = 5 * std::sqrt(level * (1 - level) / count);
    EXPECT_LE(share_below(quantile - ulp_at<T>(quantile)), level + margin);
    EXPECT_GE(share_below(quantile + ulp_at<T>(quantile)), level - margin);
  }
}

TYPED_TEST(Samples, OfEveryVectorTargetHaveTheExactMomentsAndQuantiles) {
  ASSERT_EQ(exact_cases().size(), 23);
  std::vector<TypeParam> samples(200000);
  for_each_target([&] {
    for (auto const& exact : exact_cases()) {
      sample_simd(request_for(exact.given, 2000, 100), samples.data(), 1);
      expect_to_match(samples, exact);
    }
  });
}

TYPED_TEST(Samples, OfTheReferenceHaveTheExactMomentsAndQuantiles) {
  std::vector<TypeParam> samples(100000);
  for (auto const& exact : exact_cases()) {
    sample_reference(request_for(exact.given, 1, 100000), samples.data());
    expect_to_match(samples, exact);
  }
}

// Far sharper than any count of samples could be.
TYPED_TEST(Samples, AreTheExactQuantilesOfTheirDraws) {
  using T = TypeParam;
  constexpr double steps = scalar::Regime<T>::steps;
  for (auto const& exact : exact_cases()) {
    auto const row = scalar::row_for<T>(exact.given);
    for (auto const& [level, quantile] : exact.quantiles) {
      scalar::Draw<T> draw{T(level * steps - 0.5), T((1 - level) * steps - 0.5)};
      if (row.scale < 0) std::swap(draw.before, draw.after);
      EXPECT_NEAR(scalar::sample_lanes(row, draw), quantile,
                  exact.stddev * (sizeof(T) == 4 ? 1e-3 : 1e-9) + 2 * ulp_at<T>(quantile))
          << exact.given << " at " << level;
    }
  }
}

TYPED_TEST(Samples, OfTheOutermostDrawsAreInTheRightPlace) {
  using T = TypeParam;
  constexpr auto last = ~scalar::Bits<T>{0};
  for (double const a : {-1e9, 0.0, 2.0, 4.99, 31.9}) {
    if (a > scalar::Regime<T>::far) continue;
    T const top =
        scalar::sample_lanes(scalar::row_for<T>({0, 1, a, inf}), scalar::draw_from<T>(last));
    double const beyond = std::erfc(top / std::sqrt(2.0)) / std::erfc(a / std::sqrt(2.0));
    EXPECT_NEAR(beyond * 2 * scalar::Regime<T>::steps, 1, 0.01) << a;
  }
}

template <class T>
void expect_both_to_fit(Distribution const& given, std::uint64_t seed) {
  std::vector<T> samples(3000);
  auto const request = request_for(given, 3, 1000, seed);
  sample_simd(request, samples.data(), 1);
  EXPECT_EQ(check_goodness_of_fit(request, samples.data()), "") << "simd";
  sample_reference(request, samples.data());
  EXPECT_EQ(check_goodness_of_fit(request, samples.data()), "") << "reference";
}

TYPED_TEST(Samples, FitAtTheEndsOfTheNumberRange) {
  constexpr double huge = std::numeric_limits<TypeParam>::max();
  constexpr double tiny = std::numeric_limits<TypeParam>::min();
  constexpr Distribution extremes[] = {
      {0, huge, -inf, inf},   {0, huge, -1, 1},      {0, huge, tiny, 2 * tiny},
      {huge, tiny, -1, 1},    {-huge, 1, 0, inf},    {-huge, tiny, huge / 2, inf},
      {0, tiny, -inf, inf},   {0, 5e-324, -1, 1},    {1, 1, -tiny, tiny},
      {0, 1, 1e30, inf},      {0, 1, -1e300, 1e300}, {0, huge, huge / 1.01, inf},
      {0, 1, 0.1, 0.10000001}};
  for_each_target([&] {
    for (auto const& given : extremes) {
      ASSERT_EQ(find_fault<TypeParam>(request_for(given, 1, 1)), "");
      expect_both_to_fit<TypeParam>(given, 1);
    }
  });
}

TYPED_TEST(Samples, FitRandomIntervalsOfEveryScale) {
  std::mt19937_64 random(5);
  auto const any_size = [&](double decades) {
    return std::pow(10, std::uniform_real_distribution(-decades, decades)(random));
  };
  for (int i = 0; i < 600; ++i) {
    double const stddev = any_size(10);
    double const min = stddev * any_size(3) * (i % 2 == 0 ? 1 : -1);
    double const a = any_size(i % 5 == 0 ? 6 : 2) * (i % 3 == 0 ? -1 : 1);
    Distribution const given{min - a * stddev, stddev, min, min + stddev * any_size(5)};
    if (find_fault<TypeParam>(request_for(given, 1, 1)).empty()) {
      expect_both_to_fit<TypeParam>(given, i);
    }
  }
}

}  // namespace
}  // namespace truncated_normal
