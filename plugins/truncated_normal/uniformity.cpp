// Tests whether a sequence looks independent and uniform on [0, 1).
#include "truncated_normal/uniformity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace truncated_normal {
namespace {

// Each of the 40 or so tests may fail by chance with probability exp(-evidence), about 1e-11.
// `limit` is the same threshold in standard errors, with a margin for the skew of a short sum.
constexpr double evidence = 25;
constexpr double limit = 7.2;

std::string beyond_limit(std::string const& what, double standard_errors) {
  if (std::abs(standard_errors) <= limit) return {};
  return fmt::format("{} is {:.1f} standard errors too {}", what, std::abs(standard_errors),
                     standard_errors > 0 ? "high" : "low");
}

/// Neyman's smooth test: for uniform levels, each of the first four Legendre polynomials has mean
/// 0, and they are uncorrelated.
std::string check_moments(std::span<double const> levels) {
  constexpr std::array names{"mean", "spread", "skew", "weight of the tails"};
  std::array<double, names.size()> sums{};
  for (double const level : levels) {
    double const x = 2 * level - 1;
    double const square = x * x;
    sums[0] += x;
    sums[1] += 1.5 * square - 0.5;
    sums[2] += x * (2.5 * square - 1.5);
    sums[3] += square * (4.375 * square - 3.75) + 0.375;
  }
  for (std::size_t k = 0; k < sums.size(); ++k) {
    double const score = sums[k] * std::sqrt(double(2 * k + 3) / double(levels.size()));
    auto fault = beyond_limit(fmt::format("the {}", names[k]), score);
    if (!fault.empty()) return fault;
  }
  return {};
}

/// Checks the counts beyond ever rarer quantiles, using Chernoff's bound on the binomial.
std::string check_tails(std::span<double const> levels) {
  auto const size = static_cast<double>(levels.size());
  for (double const share : {0.1, 0.01, 0.001, 0.0001}) {
    std::array<double, 2> counts{};
    for (double const level : levels) {
      counts[0] += level < share ? 1 : 0;
      counts[1] += level >= 1 - share ? 1 : 0;
    }
    for (std::size_t side = 0; side < 2; ++side) {
      double const expected = share * size;
      double const count = counts[side];
      if (count * std::log(std::max(count, 1.0) / expected) - count + expected > evidence) {
        return fmt::format("expected about {:.0f} in the {} {}%, found {}", expected,
                           side == 0 ? "lowest" : "highest", 100 * share, count);
      }
    }
  }
  return {};
}

/// Pearson's chi-squared test. Fine bins reveal lumps and repeated numbers, and also counts that
/// are too even to be random.
std::string check_histogram(std::span<double const> levels) {
  std::vector<double> counts(std::min<std::size_t>(levels.size() / 64, 1024));
  auto const bins = static_cast<double>(counts.size());
  for (double const level : levels) ++counts[static_cast<std::size_t>(level * bins)];
  double const expected = static_cast<double>(levels.size()) / bins;
  double chi_squared = 0;
  for (double const count : counts) chi_squared += (count - expected) * (count - expected);
  // The Wilson-Hilferty cube root makes the statistic approximately normal.
  double const variance = 2 / (9 * (bins - 1));
  double const root = std::cbrt(chi_squared / expected / (bins - 1));
  return beyond_limit("the histogram's unevenness", (root - 1 + variance) / std::sqrt(variance));
}

/// Checks for serial correlation, at lags that match the lengths of Philox blocks and of vectors.
std::string check_correlation(std::span<double const> levels) {
  for (std::size_t const lag : {1, 2, 3, 4, 8, 16}) {
    double sum = 0;
    for (std::size_t i = lag; i < levels.size(); ++i) {
      sum += (levels[i] - 0.5) * (levels[i - lag] - 0.5);
    }
    auto fault = beyond_limit(fmt::format("the correlation of samples {} apart", lag),
                              12 * sum / std::sqrt(static_cast<double>(levels.size() - lag)));
    if (!fault.empty()) return fault;
  }
  return {};
}

}  // namespace

std::string find_nonuniformity(std::span<double const> levels) {
  if (levels.size() < 1000) return {};
  for (auto* const check : {check_moments, check_tails, check_histogram, check_correlation}) {
    auto fault = check(levels);
    if (!fault.empty()) return fault;
  }
  return {};
}

}  // namespace truncated_normal
