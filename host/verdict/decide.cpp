// The figures give a verdict, and then the table of caveats may withdraw it.
#include "verdict/decide.hpp"

#include <algorithm>
#include <bit>

#include "model/layouts.hpp"
#include "stats/confidence_sequence.hpp"

namespace benchdock::host {
namespace {

/// Bounds on the chance of calling identical code different: in one comparison, and anywhere in a
/// plan. The plan's is divided among its comparisons, and each comparison's among its metrics
/// (Bonferroni).
constexpr double comparison_error_rate = 0.005;
constexpr double plan_error_rate = 0.05;

/// These tests are two-sided, so a ratio that lies at the threshold is called `same` half as often,
/// which is the usual 5% of a test of equivalence. Likewise, one at the margin is called a change.
constexpr double threshold_error_rate = 0.1;
constexpr double margin_error_rate = 0.05;

/// Returns the size of change that `slower` or `faster` must also rule out: 80% of the threshold,
/// but at least one percentage point less than it. So the margin is 4% for a threshold of 5%, and 0
/// for 1%, where a margin would make a change of 2% too slow to find.
double margin_of(double threshold) { return std::clamp(threshold - 0.01, 0.0, 0.8 * threshold); }

/// Returns the largest standard error at which an estimate of `ratio` has a verdict.
double error_that_settles(double ratio, double degrees_of_freedom, Policy const& policy) {
  auto const ruling_out = [&](double change, double error_rate) {
    return std::abs(std::log(ratio / std::max(1 + change, 0.0))) /
           sequential_critical_t(error_rate, degrees_of_freedom);
  };
  if (std::abs(ratio - 1) <= policy.threshold) {
    return std::min(ruling_out(policy.threshold, threshold_error_rate),
                    ruling_out(-policy.threshold, threshold_error_rate));
  }
  auto const share_of_plan = plan_error_rate / std::max<std::size_t>(policy.comparisons, 1);
  return std::min(
      ruling_out(0, std::min(comparison_error_rate, share_of_plan) / policy.metrics),
      ruling_out(std::copysign(margin_of(policy.threshold), ratio - 1), margin_error_rate));
}

/// Returns the degrees of freedom that the estimate will have after many more rounds.
double later_degrees_of_freedom(Estimate const& ratio) {
  return ratio.layouts > 1 ? ratio.layouts - 1.0 : std::max(ratio.degrees_of_freedom, 30.0);
}

/// Without further rounds, a slow set-up or a large plan would leave a plain change at `unsure`.
Stake stake_of(Estimate const& ratio, Interval const& interval, Policy const& policy) {
  auto const threshold = policy.threshold;
  // The interval shows a change, and only the stricter sequential test lags behind it.
  if (std::abs(ratio.value - 1) > threshold &&
      (interval.low > 1 + margin_of(threshold) || interval.high < 1 - margin_of(threshold)))
    return Stake::pressing;
  // It leans to a slowdown, which those rounds could show.
  auto const lean = interval.high < 1 + 2 * threshold ? threshold : threshold / 2;
  auto const slowdown = std::max(ratio.value * std::exp(ratio.relative_error), 1 + 2 * threshold);
  bool const leans = policy.is_gate && ratio.value > 1 + lean &&
                     ratio.relative_error * std::sqrt(ratio.workers / max_rounds_at_stake) <
                         error_that_settles(slowdown, later_degrees_of_freedom(ratio), policy);
  return leans ? Stake::leaning : Stake::none;
}

/// More processes shrink only their own part of the error, and more layouts only the other.
Advice advice_for(Estimate const& ratio, Policy const& policy) {
  constexpr double max_processes = 4096;
  auto const later = later_degrees_of_freedom(ratio);
  auto const reach =
      std::exp(ratio.relative_error * sequential_critical_t(threshold_error_rate, later));
  Advice advice{.is_a_guess = !ratio.layout_error,
                .threshold = std::max(ratio.value * reach - 1, 1 - ratio.value / reach)};
  // The aim is half of the variance that would do, as another run has another estimate.
  auto const aim = std::pow(error_that_settles(ratio.value, later, policy), 2) / 2;
  auto const of_layouts = std::pow(ratio.layout_error.value_or(0), 2);
  auto const of_processes = std::pow(ratio.relative_error, 2) - of_layouts;
  auto const times_layouts = std::max(1.0, 2 * of_layouts / aim);
  auto const layouts = times_layouts * ratio.layouts;
  auto const processes = std::max(
      layouts, ratio.workers * std::max(2.0, of_processes / (aim - of_layouts / times_layouts)));
  if (!(aim > 0) || processes > max_processes || layouts > max_layouts) return advice;
  auto const round_up = [](double count) {
    return std::bit_ceil(static_cast<std::size_t>(std::ceil(count)));
  };
  advice.processes = round_up(processes);
  if (times_layouts > 1) advice.layouts = round_up(layouts);
  return advice;
}

/// What a caveat does to a verdict.
struct Effect {
  Caveat caveat;
  bool withdraws_pass = false;  // that is `same` or `faster`
  bool withdraws_slower = false;
  bool needs_change = false;  // it has no bearing on any other verdict
  bool is_moot = false;       // what the verdict could hide does not leave the run undecided
};

/// The gravest comes first.
constexpr Effect caveat_table[] = {
    {.caveat = Caveat::same_files, .is_moot = true},
    {.caveat = Caveat::starved, .withdraws_pass = true, .withdraws_slower = true},
    {.caveat = Caveat::failed_runs, .withdraws_pass = true, .withdraws_slower = true},
    {.caveat = Caveat::short_runs, .withdraws_pass = true},
    {.caveat = Caveat::one_digit, .withdraws_pass = true},
    // A change that mends the baseline must be able to pass.
    {.caveat = Caveat::baseline_failed, .withdraws_pass = true, .is_moot = true},
    {.caveat = Caveat::one_layout, .needs_change = true}};

Verdict judge_sequence(Estimate const& ratio, Policy const& policy) {
  if (ratio.degrees_of_freedom == 0 ||
      !(ratio.relative_error < error_that_settles(ratio.value, ratio.degrees_of_freedom, policy)))
    return Verdict::unsure;
  if (std::abs(ratio.value - 1) <= policy.threshold) return Verdict::same;
  return ratio.value > 1 ? Verdict::slower : Verdict::faster;
}

/// This is for figures that are looked at only once. For saved results the threshold stands for the
/// drift between two runs, which no interval covers, so a change must lie past it as a whole.
Verdict judge_interval(Interval const& ratio, Interval const& outer, double threshold) {
  if (ratio.low > 1 + threshold || outer.low > 1 + threshold) return Verdict::slower;
  if (ratio.high < 1 - threshold ||
      (ratio.estimate < 1 - threshold && outer.high < 1 / (1 + threshold)))
    return Verdict::faster;
  return ratio.low >= 1 - threshold && ratio.high <= 1 + threshold ? Verdict::same
                                                                   : Verdict::unsure;
}

Interval inverse_of(Interval const& ratio) {
  return {1 / ratio.estimate, 1 / ratio.high, 1 / ratio.low};
}

void apply_caveats(std::vector<Caveat> const& caveats, Policy const& policy, Decision& decision) {
  bool is_moot = false;
  for (auto const& effect : caveat_table) {
    if (std::ranges::count(caveats, effect.caveat) == 0) continue;
    if (effect.needs_change && !is_change(decision.verdict)) continue;
    decision.caveats.push_back(effect.caveat);
    is_moot = is_moot || effect.is_moot;
    decision.is_behind = decision.is_behind && !effect.withdraws_slower;
    if (decision.verdict == Verdict::slower ? effect.withdraws_slower : effect.withdraws_pass) {
      decision.verdict = Verdict::unsure;
      decision.is_doubted = true;
    }
  }
  decision.is_undecided =
      policy.max_hidden && !is_moot && (decision.is_doubted || decision.is_too_wide);
}

void meet_resolution(double resolution, Policy& policy) {
  if (resolution <= policy.threshold) return;
  policy.threshold = resolution;
  if (policy.max_hidden) policy.max_hidden = std::max(*policy.max_hidden, 2 * resolution);
}

Verdict in_words_of(Metric const& metric, Verdict verdict) {
  if (metric.name == time_name || !is_change(verdict)) return verdict;
  return verdict == Verdict::slower ? Verdict::worse : Verdict::better;
}

}  // namespace

Decision decide(Evidence const& evidence, Policy policy) {
  meet_resolution(evidence.resolution, policy);
  // Printed values that differ are the `same` only if they are so however they were rounded.
  if (evidence.is_exact) policy.threshold = std::max(0.0, policy.threshold - evidence.rounding);
  auto const better = evidence.metric.better;
  bool const is_cost =
      better == Better::lower || (better == Better::unknown && evidence.ratio.value >= 1);
  // From here on, a ratio above 1 is worse, and is called `slower`.
  auto cost = evidence.ratio;
  if (!is_cost) cost.value = 1 / cost.value;
  auto const interval =
      evidence.is_exact ? Interval{cost.value, cost.value, cost.value} : interval_of(cost);
  auto const outer = is_cost ? evidence.outer_bounds : inverse_of(evidence.outer_bounds);
  bool const is_sequential = evidence.paired && !evidence.is_exact;

  Decision decision{.verdict = is_sequential ? judge_sequence(cost, policy)
                                             : judge_interval(interval, outer, policy.threshold),
                    .ratio = is_cost ? interval : inverse_of(interval)};
  decision.is_behind = decision.verdict == Verdict::slower || interval.low > 1 + policy.threshold;
  decision.is_open = decision.verdict == Verdict::unsure;
  if (decision.is_open && is_sequential) {
    decision.is_too_wide = policy.max_hidden && !(interval.high <= 1 + *policy.max_hidden);
    if (cost.workers < max_rounds_at_stake)
      decision.stake = decision.is_too_wide ? Stake::pressing : stake_of(cost, interval, policy);
    if (interval.has_ends()) decision.advice = advice_for(cost, policy);
  }
  apply_caveats(evidence.caveats, policy, decision);
  if (decision.verdict == Verdict::unsure && !decision.is_doubted && interval.high > 1)
    decision.could_hide = interval.high - 1;
  decision.verdict = in_words_of(evidence.metric, decision.verdict);
  return decision;
}

}  // namespace benchdock::host
