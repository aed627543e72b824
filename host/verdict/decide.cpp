// The figures give a verdict, and then the table of caveats may withdraw it.
#include "verdict/decide.hpp"

#include <algorithm>

#include "stats/confidence_sequence.hpp"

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

/// What a caveat does to a verdict.
struct Effect {
  Caveat caveat;
  bool withdraws_pass = false;  // that is `same` or `faster`
  bool withdraws_slower = false;
  bool needs_change = false;  // it has no bearing on any other verdict
};

/// The gravest comes first.
constexpr Effect caveat_table[] = {
    {.caveat = Caveat::same_files},
    {.caveat = Caveat::starved, .withdraws_pass = true, .withdraws_slower = true},
    {.caveat = Caveat::short_runs, .withdraws_pass = true},
    {.caveat = Caveat::one_layout, .needs_change = true}};

Verdict judge_paired(Estimate const& ratio, Policy const& policy) {
  if (ratio.degrees_of_freedom == 0) return Verdict::unsure;
  if (std::abs(ratio.value - 1) > policy.threshold &&
      ratio.relative_error < error_that_shows_change(ratio.value, ratio.degrees_of_freedom,
                                                     policy.threshold, policy.comparisons)) {
    return ratio.value > 1 ? Verdict::slower : Verdict::faster;
  }
  return lies_within(interval_of(ratio), policy.threshold) ? Verdict::same : Verdict::unsure;
}

/// This is for figures that are looked at only once. For saved results the threshold stands for the
/// drift between two runs, which no interval covers, so a change must lie past it as a whole.
Verdict judge_interval(Interval const& ratio, Interval const& outer, double threshold) {
  if (ratio.low > 1 + threshold || outer.low > 1 + threshold) return Verdict::slower;
  if (ratio.high < 1 - threshold ||
      (ratio.estimate < 1 - threshold && outer.high < 1 / (1 + threshold)))
    return Verdict::faster;
  return lies_within(ratio, threshold) ? Verdict::same : Verdict::unsure;
}

Interval interval_for(Estimate const& ratio, Metric const& metric) {
  return metric.is_exact ? Interval{ratio.value, ratio.value, ratio.value} : interval_of(ratio);
}

Interval inverse_of(Interval const& ratio) {
  return {1 / ratio.estimate, 1 / ratio.high, 1 / ratio.low};
}

void apply_caveats(std::vector<Caveat> const& caveats, Decision& decision) {
  for (auto const& effect : caveat_table) {
    if (std::ranges::count(caveats, effect.caveat) == 0) continue;
    if (effect.needs_change && !is_change(decision.verdict)) continue;
    decision.caveats.push_back(effect.caveat);
    if (decision.verdict == Verdict::slower ? effect.withdraws_slower : effect.withdraws_pass) {
      decision.verdict = Verdict::unsure;
      decision.is_doubted = true;
    }
  }
}

}  // namespace

Decision decide(Evidence const& evidence, Policy const& policy) {
  auto const& metric = evidence.metric;
  // From here on, a ratio above 1 is worse.
  auto cost = evidence.ratio;
  if (!metric.is_lower_better) cost.value = 1 / cost.value;
  auto const interval = interval_for(cost, metric);
  auto const outer =
      metric.is_lower_better ? evidence.outer_bounds : inverse_of(evidence.outer_bounds);

  Decision decision{.verdict = evidence.paired && !metric.is_exact
                                   ? judge_paired(cost, policy)
                                   : judge_interval(interval, outer, policy.threshold),
                    .ratio = metric.is_lower_better ? interval : inverse_of(interval)};
  decision.is_open = decision.verdict == Verdict::unsure;
  decision.is_behind =
      decision.verdict == Verdict::slower || !(interval.low <= 1 + policy.threshold);
  apply_caveats(evidence.caveats, decision);
  return decision;
}

double margin_of(double threshold) { return std::clamp(threshold - 0.01, 0.0, 0.8 * threshold); }

double effort_to_settle(Estimate const& ratio, Policy const& policy) {
  auto const [threshold, comparisons] = policy;
  auto const later = std::max(ratio.degrees_of_freedom, 30.0);
  auto const change = std::abs(ratio.value - 1);
  auto const error_needed =
      change > threshold ? error_that_shows_change(ratio.value, later, threshold, comparisons)
                         : (threshold - change) / interval_critical_t(later);
  return error_needed > 0 ? std::pow(ratio.relative_error / error_needed, 2)
                          : std::numeric_limits<double>::infinity();
}

}  // namespace benchdock::host
