// A saved time's error is rebuilt from whatever the file tells of its repetitions.
#include "analysis/saved_ratio.hpp"

#include <algorithm>

#include "stats/estimate.hpp"
#include "support/median.hpp"

namespace benchdock::host {
namespace {

/// Rebuilds a saved time's standard error from its workers' means, or else from its interval.
Estimate saved_time(Result const& result) {
  auto const& samples = result.samples_ns;
  auto estimate = estimate_behind(*result.time_ns);
  // Workers in one layout share its luck, which only the saved interval allows for.
  if (samples.size() > 1 && std::ranges::min(samples) > 0 && result.layouts.value_or(1) == 1) {
    estimate = estimate_mean(samples);
  } else if (auto const& summary = result.repetitions; summary && result.time_ns->estimate > 0) {
    estimate.relative_error =
        summary->deviation_ns / result.time_ns->estimate / std::sqrt(summary->count);
    estimate.degrees_of_freedom = static_cast<double>(summary->count - 1);
  }
  estimate.value = std::max(result.time_ns->estimate, 1e-9);
  return estimate;
}

/// Returns the shortest and the longest time of a repetition, as far as the result tells them.
std::pair<double, double> extremes_of(Result const& result) {
  auto const& time = *result.time_ns;
  if (result.samples_ns.size() > 1)
    return {std::ranges::min(result.samples_ns), std::ranges::max(result.samples_ns)};
  if (auto const& summary = result.repetitions)
    return {time.estimate - summary->deviation_ns, time.estimate + summary->deviation_ns};
  return time.has_ends() ? std::pair(time.low, time.high) : std::pair(time.estimate, time.estimate);
}

double median_time(Result const& result) {
  return result.samples_ns.empty() ? result.time_ns->estimate : median_of(result.samples_ns);
}

/// Returns the least that the ratio can be, which decides where few or noisy repetitions give a
/// wide interval or none. It allows for the usual drift between the nearest repetitions, or for
/// more than any drift between the medians.
double least_ratio(Result const& baseline, Result const& candidate) {
  constexpr double beyond_any_drift = 4;
  return std::fmax(extremes_of(candidate).first / extremes_of(baseline).second / (1 + usual_drift),
                   median_time(candidate) / median_time(baseline) / beyond_any_drift);
}

}  // namespace

void estimate_missing_intervals(Results& results) {
  for (auto& result : results.results) {
    if (result.time_ns && !result.time_ns->has_ends() && result.time_ns->estimate > 0)
      result.time_ns = interval_of(saved_time(result));
  }
}

Evidence saved_evidence(Result const& baseline, Result const& candidate) {
  auto const ratio = unpaired_ratio(saved_time(baseline), saved_time(candidate));
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the most is the least the other way round
  auto const most = 1 / least_ratio(candidate, baseline);
  return {.ratio = ratio,
          .paired = false,
          .outer_bounds = {ratio.value, least_ratio(baseline, candidate), most}};
}

}  // namespace benchdock::host
