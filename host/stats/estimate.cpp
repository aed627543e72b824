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

/// The number of looks (see is_look) that verdicts are corrected for. The time budget allows at
/// most 164 rounds, which from 5 workers gives nine looks and a last one when the time is up.
constexpr double max_looks = 10;

/// The chance of calling identical code different: for one comparison, and for a whole plan.
constexpr double false_alarm = 0.01;
constexpr double plan_false_alarm = 0.04;

/// Returns the two-sided critical value of Student's t for the error probability `miss`.
double critical_t(double miss, double degrees_of_freedom) {
  using namespace boost::math;
  using Policy = policies::policy<policies::promote_double<false>>;
  return quantile(
      complement(students_t_distribution<double, Policy>(degrees_of_freedom), miss / 2));
}

/// Returns the critical value for a `faster` or `slower` verdict, with Bonferroni's correction for
/// the number of looks and of comparisons.
double verdict_t(double degrees_of_freedom, std::size_t comparisons) {
  auto const each = std::min(false_alarm, plan_false_alarm / std::max<std::size_t>(comparisons, 1));
  return critical_t(each / max_looks, degrees_of_freedom);
}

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

Interval interval_of(Estimate const& estimate) {
  if (estimate.degrees_of_freedom == 0) return {estimate.value};
  auto const factor =
      std::exp(critical_t(interval_miss, estimate.degrees_of_freedom) * estimate.relative_error);
  return {estimate.value, estimate.value / factor, estimate.value * factor};
}

Estimate estimate_behind(Interval const& interval) {
  if (!interval.has_ends() || interval.low <= 0 || interval.high < interval.low)
    return {interval.estimate};
  // Assume five workers, the default minimum, which is the cautious guess when the real number is
  // unknown.
  constexpr double degrees_of_freedom = 4;
  return {
      interval.estimate,
      std::log(interval.high / interval.low) / 2 / critical_t(interval_miss, degrees_of_freedom),
      degrees_of_freedom};
}

bool is_look(std::size_t workers, std::size_t min_workers) {
  auto look = min_workers;
  while (look < workers) look += (look + 1) / 2;
  return look == workers;
}

Verdict judge(Estimate const& ratio, double threshold, std::size_t comparisons) {
  if (ratio.degrees_of_freedom == 0) return Verdict::unsure;
  if (std::abs(ratio.value - 1) > threshold &&
      std::abs(std::log(ratio.value)) >
          verdict_t(ratio.degrees_of_freedom, comparisons) * ratio.relative_error) {
    return ratio.value > 1 ? Verdict::slower : Verdict::faster;
  }
  auto const interval = interval_of(ratio);
  return interval.low >= 1 - threshold && interval.high <= 1 + threshold ? Verdict::same
                                                                         : Verdict::unsure;
}

double effort_to_settle(Estimate const& ratio, double threshold, std::size_t comparisons) {
  auto const degrees_of_freedom = std::max(ratio.degrees_of_freedom, 30.0);
  auto const change = std::abs(ratio.value - 1);
  auto const error_needed =
      change > threshold
          ? std::abs(std::log(ratio.value)) / verdict_t(degrees_of_freedom, comparisons)
          : (threshold - change) / critical_t(interval_miss, degrees_of_freedom);
  return error_needed > 0 ? std::pow(ratio.relative_error / error_needed, 2)
                          : std::numeric_limits<double>::infinity();
}

}  // namespace benchdock::host
