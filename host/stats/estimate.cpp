// Computes Student's t intervals on a log scale, with standard errors by the delta method.
#include "stats/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace benchdock::host {
namespace {

/// The nominal chance that an interval misses the true value. Sampling stops when an interval is
/// narrow enough, which favours intervals that are too narrow by chance. So intervals are made for
/// 97.5% in order to hold the true value about 95 times in 100.
constexpr double interval_miss = 0.025;

}  // namespace

double mean_of(std::span<double const> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

Estimate with_error(double value, std::span<double const> relative) {
  auto const workers = relative.size();
  if (workers < 2) return {.value = value, .workers = workers};
  auto const centre = mean_of(relative);
  double squares = 0;
  for (double const one : relative) squares += std::pow(one - centre, 2);
  auto const degrees_of_freedom = static_cast<double>(workers - 1);
  return {value, std::sqrt(squares / degrees_of_freedom / workers), degrees_of_freedom, workers};
}

Estimate estimate_mean(std::span<double const> means) {
  if (means.empty()) return {};
  auto const mean = mean_of(means);
  auto estimate = with_error(mean, means);
  estimate.relative_error /= mean;
  return estimate;
}

Estimate unpaired_ratio(Estimate const& baseline, Estimate const& candidate) {
  Estimate ratio{.value = candidate.value / baseline.value,
                 .workers = std::min(baseline.workers, candidate.workers)};
  if (baseline.degrees_of_freedom == 0 || candidate.degrees_of_freedom == 0) return ratio;
  auto const a = std::pow(baseline.relative_error, 2);
  auto const b = std::pow(candidate.relative_error, 2);
  ratio.relative_error = std::sqrt(a + b);
  // The degrees of freedom come from the Welch-Satterthwaite equation.
  auto const welch = (a + b) * (a + b) /
                     (a * a / baseline.degrees_of_freedom + b * b / candidate.degrees_of_freedom);
  ratio.degrees_of_freedom = std::isfinite(welch) && welch >= 1 ? welch : 1;
  return ratio;
}

double critical_t(double degrees_of_freedom, double error_rate) {
  using namespace boost::math;
  using Policy = policies::policy<policies::promote_double<false>>;
  return quantile(
      complement(students_t_distribution<double, Policy>(degrees_of_freedom), error_rate / 2));
}

double interval_reach(double degrees_of_freedom) {
  return critical_t(degrees_of_freedom, interval_miss);
}

Interval interval_of(Estimate const& estimate) {
  if (estimate.degrees_of_freedom == 0) return {estimate.value};
  auto const factor =
      std::exp(interval_reach(estimate.degrees_of_freedom) * estimate.relative_error);
  return {estimate.value, estimate.value / factor, estimate.value * factor};
}

Estimate estimate_behind(Interval const& interval) {
  if (!interval.has_ends() || interval.low <= 0 || interval.high < interval.low)
    return {interval.estimate};
  return {interval.estimate, interval.log_half_width() / interval_reach(assumed_degrees_of_freedom),
          assumed_degrees_of_freedom};
}

}  // namespace benchdock::host
