// The confidence sequence behind the verdicts.
#include "stats/confidence_sequence.hpp"

#include <gtest/gtest.h>

#include <random>

#include "stats/estimate.hpp"

namespace benchdock::host {
namespace {

/// The evidence against a mean of 0, computed from the sums as Wang and Ramdas give it.
double mixture_evidence(std::vector<double> const& values, double precision) {
  double sum = 0;
  double squares = 0;
  for (double const value : values) {
    sum += value;
    squares += value * value;
  }
  auto const weight = values.size() + precision;
  return std::sqrt(precision / weight) *
         std::pow(weight * squares / (weight * squares - sum * sum), values.size() / 2.0);
}

TEST(ConfidenceSequence, ItsBoundaryIsWhereTheEvidenceReachesOneOverTheErrorRate) {
  for (double const error_rate : {0.04, 0.01, 1e-5}) {
    for (std::size_t const count : {5, 12, 100}) {
      std::vector<double> values(count);
      values[0] = 1;
      values[1] = -1;
      auto const shift =
          sequential_critical_t(error_rate, count - 1.0) * with_error(1, values).relative_error;
      for (auto& value : values) value += shift;
      auto const precision = std::max(std::sqrt(error_rate), 10 * error_rate);
      EXPECT_NEAR(mixture_evidence(values, precision) * error_rate, 1, 1e-6);
    }
  }
}

TEST(ConfidenceSequence, TheErrorRateHoldsWhenEveryValueIsALook) {
  constexpr double error_rate = 0.04;
  constexpr int streams = 2000;
  std::vector<double> boundary(200);
  for (std::size_t i = 0; i < boundary.size(); ++i)
    boundary[i] = sequential_critical_t(error_rate, i + 1.0);
  std::mt19937_64 random(5);
  std::normal_distribution<> normal;
  int crossed = 0;
  for (int stream = 0; stream < streams; ++stream) {
    double sum = normal(random);
    double squares = sum * sum;
    for (std::size_t i = 0; i < boundary.size(); ++i) {
      auto const value = normal(random);
      auto const n = i + 2.0;
      sum += value;
      squares += value * value;
      if (std::abs(sum) < boundary[i] * std::sqrt((n * squares - sum * sum) / (n - 1))) continue;
      ++crossed;
      break;
    }
  }
  EXPECT_LE(crossed, error_rate * streams);
  EXPECT_GE(crossed, error_rate * streams / 4);
}

}  // namespace
}  // namespace benchdock::host
