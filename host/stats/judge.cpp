// The boundary of the confidence sequence, and the error rates that it is used at.
#include "stats/judge.hpp"

#include <algorithm>
#include <numbers>

namespace benchdock::host {
namespace {

/// Bounds on the chance of calling identical code different: in one comparison, and anywhere in a
/// plan. The plan's is divided among its comparisons (Bonferroni).
constexpr double comparison_error_rate = 0.005;
constexpr double plan_error_rate = 0.05;

/// The bound for the test against the margin. It is two-sided, so a change that lies at the margin
/// is called `slower` at most half as often.
constexpr double margin_error_rate = 0.015;

/// Returns the largest standard error at which both 1 and the margin would be ruled out.
double error_that_shows_change(double ratio, double degrees_of_freedom, double threshold,
                               std::size_t comparisons) {
  auto const error_rate =
      std::min(comparison_error_rate, plan_error_rate / std::max<std::size_t>(comparisons, 1));
  auto const margin = 1 + std::copysign(margin_of(threshold), ratio - 1);
  return std::min(std::abs(std::log(ratio)) / sequential_critical_t(error_rate, degrees_of_freedom),
                  std::abs(std::log(ratio / margin)) /
                      sequential_critical_t(margin_error_rate, degrees_of_freedom));
}

}  // namespace

double sequential_critical_t(double error_rate, double degrees_of_freedom) {
  // With n values, a t statistic t and x = t^2 / (n - 1), the evidence against the value is
  //   a^(-1/2) ((1 + x) / (1 + x / a))^(n / 2),   where a = 1 + n g.
  // The value is ruled out when that reaches 1 / error_rate, which is solved here for t.
  //
  // g is the variance of the mixture over effect sizes, and any choice keeps the error rate. This
  // one lets five rounds show a large change in a plan of any size, and costs a small change
  // little.
  auto const n = degrees_of_freedom + 1;
  auto const a = 1 + n / std::sqrt(error_rate);
  auto const needed = std::pow(std::sqrt(a) / error_rate, 2 / n);
  if (needed >= a) return std::numeric_limits<double>::infinity();
  return std::sqrt(degrees_of_freedom * (needed - 1) / (1 - needed / a));
}

double margin_of(double threshold) { return std::clamp(threshold - 0.01, 0.0, 0.8 * threshold); }

Verdict judge(Estimate const& ratio, double threshold, std::size_t comparisons) {
  if (ratio.degrees_of_freedom == 0) return Verdict::unsure;
  if (std::abs(ratio.value - 1) > threshold &&
      ratio.relative_error <
          error_that_shows_change(ratio.value, ratio.degrees_of_freedom, threshold, comparisons)) {
    return ratio.value > 1 ? Verdict::slower : Verdict::faster;
  }
  return lies_within(interval_of(ratio), threshold) ? Verdict::same : Verdict::unsure;
}

double effort_to_settle(Estimate const& ratio, double threshold, std::size_t comparisons) {
  auto const later = std::max(ratio.degrees_of_freedom, 30.0);
  auto const change = std::abs(ratio.value - 1);
  auto const error_needed =
      change > threshold ? error_that_shows_change(ratio.value, later, threshold, comparisons)
                         : (threshold - change) / interval_critical_t(later);
  return error_needed > 0 ? std::pow(ratio.relative_error / error_needed, 2)
                          : std::numeric_limits<double>::infinity();
}

double chance_of_slowdown(Estimate const& ratio, double threshold) {
  // Beforehand, one instance in twenty is slower, by an amount that is half-normal with this scale.
  constexpr double prior_odds = 1.0 / 19;
  auto const scale = std::max(0.1, 2 * threshold);
  // An error from few rounds is widened, so that a normal distribution can stand in for Student's.
  auto const error = ratio.degrees_of_freedom == 0
                         ? scale
                         : ratio.relative_error * critical_t(ratio.degrees_of_freedom, 0.05) / 1.96;
  auto const spread = std::hypot(error, scale);
  auto const z = std::clamp(std::log(ratio.value) / error * scale / spread, -8.0, 8.0);
  auto const odds =
      prior_odds * error / spread * std::exp(z * z / 2) * std::erfc(-z / std::numbers::sqrt2);
  return odds / (1 + odds);
}

}  // namespace benchdock::host
