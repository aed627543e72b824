// Tests that wrong parameters and wrong samples are found, and right ones are not.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "plugins/truncated_normal/exact.hpp"
#include "truncated_normal/sample.hpp"

namespace truncated_normal {
namespace {

using testing::HasSubstr;

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr Distribution two_sd{0, 1, -2, 2};
constexpr Distribution unbounded{0, 1, -inf, inf};

std::vector<float> draw(Distribution const& given, std::int64_t count = 120000, int seed = 1) {
  std::vector<float> samples(count);
  sample_simd(request_for(given, 1, count, seed), samples.data(), 1);
  return samples;
}

std::string judge(Distribution const& given, std::vector<float> const& samples) {
  return check_goodness_of_fit(request_for(given, 1, std::ssize(samples)), samples.data());
}

std::string fault_of(Distribution const& given) {
  return find_fault<float>(request_for(given, 1, 1));
}

TEST(FindFault, NamesTheParameterAndWhatWasGiven) {
  EXPECT_EQ(fault_of({0, 0, -2, 2}), "stddev must be positive and finite in float32, got 0");
  EXPECT_EQ(fault_of({inf, 1, -2, 2}), "mean must be finite in float32, got inf");
  EXPECT_EQ(fault_of({0, 1, 2, 2}), "min must be below max, got min 2 and max 2");
  EXPECT_THAT(fault_of({0, 1e39, -2, 2}), HasSubstr("stddev"));
  EXPECT_THAT(fault_of({0, 1, 1e39, inf}), HasSubstr("a finite float32 must lie between"));
  EXPECT_THAT(fault_of({0, 1, 0.1, 0.1 + 1e-12}), HasSubstr("a finite float32 must lie between"));
  EXPECT_EQ(fault_of(unbounded), "");
}

TEST(FindFault, RefusesNanAnywhere) {
  for (auto const field :
       {&Distribution::mean, &Distribution::stddev, &Distribution::min, &Distribution::max}) {
    Distribution given = two_sd;
    given.*field = std::nan("");
    EXPECT_THAT(fault_of(given), HasSubstr("nan"));
  }
}

TEST(FindFault, NamesTheRow) {
  float const stddevs[] = {1, 1, -3};
  auto request = request_for(two_sd, 3, 10);
  request.parameters.stddev = {stddevs, Parameter::Type::float32, 1};
  EXPECT_THAT(find_fault<double>(request), testing::StartsWith("row 2: stddev"));
}

TEST(GoodnessOfFit, AcceptsRightSamplesOfEverySizeAndSeed) {
  for (auto const& exact : exact_cases()) {
    for (int seed = 0; seed < 20; ++seed) {
      EXPECT_EQ(judge(exact.given, draw(exact.given, seed == 0 ? 300000 : 250 * seed, seed)), "");
    }
  }
}

TEST(GoodnessOfFit, NamesOneStraySampleAmongAMillion) {
  for (float const stray : {2.0000002F, std::nanf("")}) {
    auto samples = draw(two_sd, 1000000);
    samples[987654] = stray;
    EXPECT_THAT(judge(two_sd, samples), HasSubstr("sample 987654: expected a finite number"));
  }
}

TEST(GoodnessOfFit, FindsAnOutlierWhereThereIsNoBound) {
  auto samples = draw(unbounded);
  samples[5] = 12;
  EXPECT_THAT(judge(unbounded, samples), HasSubstr("sample 5: 12 is too unlikely"));
}

TEST(GoodnessOfFit, FindsAMeanOrStddevThatIsSlightlyOff) {
  EXPECT_THAT(judge(unbounded, draw({0.03, 1, -inf, inf})), HasSubstr("mean is"));
  EXPECT_THAT(judge(unbounded, draw({0, 1.03, -inf, inf})), HasSubstr("spread is"));
  EXPECT_THAT(judge({0, 1, 40, inf}, draw({0, 1.02, 40, inf})), HasSubstr("too high"));
}

TEST(GoodnessOfFit, FindsTailsThatAreCutOff) {
  EXPECT_THAT(judge(unbounded, draw({0, 1, -3, 3})), HasSubstr("0.1%, found 0"));
}

TEST(GoodnessOfFit, FindsClampingInPlaceOfTruncation) {
  auto samples = draw(unbounded, 3000);
  for (float& x : samples) x = std::clamp(x, -2.0F, 2.0F);
  EXPECT_NE(judge(two_sd, samples), "");
}

TEST(GoodnessOfFit, FindsAFarTailThatCollapsesOntoItsBound) {
  EXPECT_NE(judge({1e5, 1, -1, 0}, std::vector<float>(3000, 0)), "");
  EXPECT_NE(judge({0, 1, 40, inf}, std::vector<float>(3000, 40)), "");
}

TEST(GoodnessOfFit, FindsThreadsThatRepeatEachOther) {
  auto samples = draw(two_sd);
  std::copy_n(samples.begin(), 60000, samples.begin() + 60000);
  EXPECT_THAT(judge(two_sd, samples), HasSubstr("unevenness"));
}

TEST(GoodnessOfFit, FindsSamplesThatDependOnTheirNeighbours) {
  auto samples = draw(two_sd);
  for (auto pair = samples.begin(); pair != samples.end(); pair += 4) std::sort(pair, pair + 4);
  EXPECT_THAT(judge(two_sd, samples), HasSubstr("correlation"));
}

}  // namespace
}  // namespace truncated_normal
