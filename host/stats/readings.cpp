// Errors come from the spread between workers, or between layouts, as they do for times.
#include "stats/readings.hpp"

#include <algorithm>

#include "stats/layouts.hpp"

namespace benchdock::host {
namespace {

/// A change from zero, or across it, counts as at most this many times the baseline.
constexpr double max_relative_change = 100;

bool are_equal(std::span<double const> values) {
  return std::ranges::count(values, values.front()) == std::ssize(values);
}

/// Rounding must not make a difference between two exact values.
double exact_mean(std::span<double const> values) {
  return are_equal(values) ? values.front() : mean_of(values);
}

Difference between(double baseline, double candidate) {
  Difference difference{baseline, candidate, {.value = 1}, std::abs(baseline)};
  if (difference.has_ratio()) {
    difference.relative.value = candidate / baseline;
  } else if (auto const change = candidate - baseline; change != 0) {
    difference.scale = std::max(difference.scale, std::abs(change) / max_relative_change);
    difference.relative.value = std::max(1 + change / difference.scale, 1 / max_relative_change);
  }
  return difference;
}

/// Returns by how much the logarithm of `relative` moves for a unit of the baseline's mean, and for
/// one of the candidate's.
std::pair<double, double> slopes_of(Difference const& of) {
  if (of.has_ratio()) return {1 / of.baseline, 1 / of.candidate};
  auto const change = of.candidate - of.baseline;
  auto const slope = change != 0 ? std::log(of.relative.value) / change : max_relative_change;
  return {slope, slope};
}

double error_behind(Interval const& mean) {
  return mean.has_ends() ? (mean.high - mean.low) / 2 / interval_reach(assumed_degrees_of_freedom)
                         : 0;
}

}  // namespace

Interval mean_interval(std::span<Reading const> readings) {
  std::vector<double> values(readings.size());
  std::ranges::transform(readings, values.begin(), &Reading::value);
  auto const mean = exact_mean(values);
  if (values.size() < 2 || !std::isfinite(mean)) return {mean};
  if (are_equal(values)) return {mean, mean, mean};
  auto const spread = with_error(mean, values);
  auto const margin = interval_reach(spread.degrees_of_freedom) * spread.relative_error;
  return {mean, mean - margin, mean + margin};
}

std::optional<Difference> paired_difference(std::span<Reading const> baseline,
                                            std::span<Reading const> candidate,
                                            std::size_t layouts) {
  Design design{.layouts = layouts};
  std::vector<double> before;
  std::vector<double> after;
  for (auto const& reading : candidate) {
    auto const twin = std::ranges::lower_bound(baseline, reading.stint, {}, &Reading::stint);
    if (twin == baseline.end() || twin->stint != reading.stint) continue;
    design.rounds.push_back(reading.round);
    before.push_back(twin->value);
    after.push_back(reading.value);
  }
  if (before.empty()) return std::nullopt;
  auto difference = between(exact_mean(before), exact_mean(after));
  bool const is_enough = before.size() >= min_pairs_for_a_change;
  difference.is_exact = are_equal(before) && are_equal(after) && (is_enough || before == after);
  difference.relative.workers = before.size();
  if (!is_enough) return difference;
  auto const [of_baseline, of_candidate] = slopes_of(difference);
  std::vector<double> residuals(before.size());
  for (std::size_t i = 0; i < residuals.size(); ++i)
    residuals[i] = of_candidate * after[i] - of_baseline * before[i];
  difference.relative = with_layout_error(difference.relative.value, design, residuals, false);
  return difference;
}

Difference unpaired_difference(Interval const& baseline, Interval const& candidate) {
  auto difference = between(baseline.estimate, candidate.estimate);
  auto const [of_baseline, of_candidate] = slopes_of(difference);
  difference.relative.relative_error =
      std::hypot(of_baseline * error_behind(baseline), of_candidate * error_behind(candidate));
  difference.relative.degrees_of_freedom = assumed_degrees_of_freedom;
  difference.is_exact = difference.relative.relative_error == 0;
  return difference;
}

}  // namespace benchdock::host
