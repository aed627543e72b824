// t intervals on a log scale, by the delta method.
#include "stats/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace benchdock::host {
namespace {

/// Sampling stops when an interval looks good, which favours those that are too narrow. Intervals
/// made for 97.5% then hold the truth about 95 times in 100.
constexpr double interval_miss = 0.025;

/// No run looks more often than this: from 5 workers to 164 there are ten looks.
constexpr double most_looks = 10;

/// For what all the workers of a comparison share, and their spread cannot show.
constexpr double shared_error = 0.0004;

/// The chance of calling identical code different: for one comparison, and for a whole plan.
constexpr double false_alarm = 0.01;
constexpr double plan_false_alarm = 0.04;

/// Standard errors by which the sides' rare costs must differ to be taken for the code's own.
/// Lower wastes rounds on a busy machine; higher understates a cost that only some workers meet.
constexpr double rare_cost_t = 2.5;

/// The two-sided critical value.
double critical_t(double miss, double freedom) {
  using namespace boost::math;
  using Policy = policies::policy<policies::promote_double<false>>;
  return quantile(complement(students_t_distribution<double, Policy>(freedom), miss / 2));
}

/// Bonferroni's bound over the looks and the comparisons.
double verdict_t(double freedom, std::size_t comparisons) {
  auto const each = std::min(false_alarm, plan_false_alarm / std::max<std::size_t>(comparisons, 1));
  return critical_t(each / most_looks, freedom);
}

double mean_of(std::span<double const> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

/// `residual(i)` is worker i's relative distance from the estimate.
template <class Residual>
Estimate with_error(double value, std::size_t workers, Residual const& residual) {
  if (workers < 2) return {.value = value, .workers = workers};
  double squares = 0;
  for (std::size_t i = 0; i < workers; ++i) squares += std::pow(residual(i), 2);
  auto const freedom = static_cast<double>(workers - 1);
  return {value, std::sqrt(squares / freedom / workers), freedom, workers};
}

/// Yuen's trimmed mean of the logarithms, without `cut` of them at each end.
Estimate trimmed_ratio(std::vector<double> logs, std::size_t cut) {
  std::ranges::sort(logs);
  auto const kept = std::span(logs).subspan(cut, logs.size() - 2 * cut);
  auto const value = std::exp(mean_of(kept));
  std::fill_n(logs.begin(), cut, kept.front());
  std::fill_n(logs.rbegin(), cut, kept.back());
  auto const centre = mean_of(logs);
  double squares = 0;
  for (double const log : logs) squares += std::pow(log - centre, 2);
  auto const freedom = static_cast<double>(kept.size() - 1);
  return {value, std::sqrt(squares / freedom / kept.size()), freedom, logs.size()};
}

/// One side's workers in the rounds that both took part in, and their mean costs.
struct PairedSide {
  std::vector<Turns const*> workers;
  std::vector<double> means;

  /// How far rare costs lift the mean of a worker, on a log scale.
  double lift(std::size_t i) const { return std::log(means[i] / typical_cost(*workers[i])); }
};

/// Whether an outlying round may be the code's own doing: one side has more rare costs than the
/// other, or the workers are too short to tell.
bool may_differ_in_rare_costs(PairedSide const& below, PairedSide const& above) {
  auto const rounds = below.workers.size();
  std::vector<double> gaps;
  std::size_t single_slices = 0;
  for (std::size_t i = 0; i < rounds; ++i) {
    gaps.push_back(above.lift(i) - below.lift(i));
    single_slices += std::min(below.workers[i]->size(), above.workers[i]->size()) == 1;
  }
  auto const gap = mean_of(gaps);
  auto const error = with_error(gap, rounds, [&](std::size_t i) { return gaps[i] - gap; });
  return 2 * single_slices > rounds || std::abs(gap) > rare_cost_t * error.relative_error;
}

Estimate ratio_of(PairedSide const& below, PairedSide const& above) {
  auto const rounds = below.means.size();
  // About a fifth, and none before the second look, when each degree of freedom counts.
  auto const cut = rounds < 3 ? 0 : (rounds - 3) / 5;
  if (cut > 0 && !may_differ_in_rare_costs(below, above)) {
    std::vector<double> logs(rounds);
    for (std::size_t i = 0; i < rounds; ++i) logs[i] = std::log(above.means[i] / below.means[i]);
    return trimmed_ratio(std::move(logs), cut);
  }
  auto const mean_below = mean_of(below.means);
  auto const mean_above = mean_of(above.means);
  return with_error(mean_above / mean_below, rounds, [&](std::size_t i) {
    return above.means[i] / mean_above - below.means[i] / mean_below;
  });
}

}  // namespace

Estimate estimate_mean(std::span<double const> means) {
  if (means.empty()) return {};
  auto const mean = mean_of(means);
  return with_error(mean, means.size(), [&](std::size_t i) { return means[i] / mean - 1; });
}

Estimate paired_ratio(Series const& baseline, Series const& candidate) {
  PairedSide below;
  PairedSide above;
  for (std::size_t round = 0; round < std::min(baseline.size(), candidate.size()); ++round) {
    if (baseline[round].empty() || candidate[round].empty()) continue;
    below.workers.push_back(&baseline[round]);
    above.workers.push_back(&candidate[round]);
  }
  if (below.workers.empty()) return {};
  // One limit for both, or the side with a rare cost of its own would also keep more stalls.
  auto const spike = std::max(recurring_spike(below.workers), recurring_spike(above.workers));
  for (auto* const side : {&below, &above}) side->means = worker_means(side->workers, spike);
  auto ratio = ratio_of(below, above);
  ratio.relative_error = std::hypot(ratio.relative_error, shared_error);
  return ratio;
}

Estimate unpaired_ratio(Estimate const& baseline, Estimate const& candidate) {
  Estimate ratio{.value = candidate.value / baseline.value,
                 .workers = std::min(baseline.workers, candidate.workers)};
  if (baseline.freedom == 0 || candidate.freedom == 0) return ratio;
  auto const a = std::pow(baseline.relative_error, 2);
  auto const b = std::pow(candidate.relative_error, 2);
  ratio.relative_error = std::sqrt(a + b);
  // Welch and Satterthwaite's degrees of freedom.
  auto const welch = (a + b) * (a + b) / (a * a / baseline.freedom + b * b / candidate.freedom);
  ratio.freedom = std::isfinite(welch) && welch >= 1 ? welch : 1;
  return ratio;
}

Interval interval_of(Estimate const& estimate) {
  if (estimate.freedom == 0) return {estimate.value};
  auto const factor =
      std::exp(critical_t(interval_miss, estimate.freedom) * estimate.relative_error);
  return {estimate.value, estimate.value / factor, estimate.value * factor};
}

Estimate estimate_behind(Interval const& interval) {
  if (!interval.has_ends() || interval.low <= 0 || interval.high < interval.low)
    return {interval.estimate};
  constexpr double freedom = 4;  // The fewest workers by default, which is the cautious guess.
  return {interval.estimate,
          std::log(interval.high / interval.low) / 2 / critical_t(interval_miss, freedom), freedom};
}

bool is_look(std::size_t workers, std::size_t least) {
  auto look = least;
  while (look < workers) look += (look + 1) / 2;
  return look == workers;
}

Verdict judge(Estimate const& ratio, double threshold, std::size_t comparisons) {
  if (ratio.freedom == 0) return Verdict::unsure;
  if (std::abs(ratio.value - 1) > threshold &&
      std::abs(std::log(ratio.value)) >
          verdict_t(ratio.freedom, comparisons) * ratio.relative_error) {
    return ratio.value > 1 ? Verdict::slower : Verdict::faster;
  }
  auto const interval = interval_of(ratio);
  return interval.low >= 1 - threshold && interval.high <= 1 + threshold ? Verdict::same
                                                                         : Verdict::unsure;
}

double effort_to_settle(Estimate const& ratio, double threshold, std::size_t comparisons) {
  auto const freedom = std::max(ratio.freedom, 30.0);
  auto const change = std::abs(ratio.value - 1);
  auto const error_needed = change > threshold
                                ? std::abs(std::log(ratio.value)) / verdict_t(freedom, comparisons)
                                : (threshold - change) / critical_t(interval_miss, freedom);
  return error_needed > 0 ? std::pow(ratio.relative_error / error_needed, 2)
                          : std::numeric_limits<double>::infinity();
}

}  // namespace benchdock::host
