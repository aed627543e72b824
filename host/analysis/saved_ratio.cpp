// For saved results the threshold stands for the drift between two runs, which no interval covers.
// So a change counts only if it lies past the threshold as a whole.
#include "analysis/saved_ratio.hpp"

#include <algorithm>

#include "stats/estimate.hpp"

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

/// Returns whether `slow` is far past `fast`, which decides where few or noisy repetitions give a
/// wide interval or none. Either every repetition is past by the threshold and the usual drift on
/// top, or the median is past by more than any drift.
bool lies_far_above(Result const& slow, Result const& fast, double threshold) {
  constexpr double beyond_any_drift = 4;
  return extremes_of(slow).first > (1 + threshold) * (1 + usual_drift) * extremes_of(fast).second ||
         median_time(slow) > (1 + threshold) * beyond_any_drift * median_time(fast);
}

}  // namespace

void estimate_missing_intervals(Results& results) {
  for (auto& result : results.results) {
    if (result.time_ns && !result.time_ns->has_ends() && result.time_ns->estimate > 0)
      result.time_ns = interval_of(saved_time(result));
  }
}

void judge_saved_ratio(Result const& baseline, Result const& candidate, Comparison& comparison) {
  auto const threshold = comparison.threshold;
  auto const ratio = interval_of(unpaired_ratio(saved_time(baseline), saved_time(candidate)));
  comparison.ratio = ratio;
  comparison.message.clear();
  if (ratio.low > 1 + threshold || lies_far_above(candidate, baseline, threshold)) {
    comparison.verdict = Verdict::slower;
  } else if (ratio.high < 1 - threshold ||
             (ratio.estimate < 1 - threshold && lies_far_above(baseline, candidate, threshold))) {
    comparison.verdict = Verdict::faster;
  } else if (lies_within(ratio, threshold)) {
    comparison.verdict = Verdict::same;
  } else {
    comparison.verdict = Verdict::unsure;
    comparison.message =
        ratio.has_ends() ? "compare the two builds themselves, so that they take turns"
                         : "one repetition gives no interval; save both runs with more, or compare "
                           "the two builds themselves";
  }
}

}  // namespace benchdock::host
