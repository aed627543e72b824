// Estimates means and ratios, with errors from the variance between workers, and judges the ratios.
#pragma once

#include "model/verdict.hpp"
#include "stats/turns.hpp"

namespace benchdock::host {

/// A positive quantity whose logarithm is taken to follow Student's t.
struct Estimate {
  double value = 0;
  double relative_error = 0;      // the standard error of the logarithm
  double degrees_of_freedom = 0;  // 0 if the error is unknown, as with a single worker
  std::size_t workers = 0;
};

double mean_of(std::span<double const> values);

/// Returns an estimate of `value` whose relative error is the standard error of the mean of
/// `relative`, which holds one number for each worker.
Estimate with_error(double value, std::span<double const> relative);

Estimate estimate_mean(std::span<double const> means);

/// Returns the candidate's mean divided by the baseline's, for workers that did not take turns.
Estimate unpaired_ratio(Estimate const& baseline, Estimate const& candidate);

/// Returns the 95% confidence interval, which has no ends if the estimate's error is unknown.
Interval interval_of(Estimate const& estimate);

/// Inverts interval_of, for a results file that has an interval but lacks the workers' means.
Estimate estimate_behind(Interval const& interval);

/// Returns whether this number of workers is a look: a point at which sampling may stop. The first
/// look is at `min_workers`, and each later one has half as many workers again.
bool is_look(std::size_t workers, std::size_t min_workers);

/// Returns `faster` or `slower` if the ratio is beyond the threshold and differs significantly from
/// 1, `same` if its whole interval is within the threshold, and otherwise `unsure`. `comparisons`
/// is the number of comparisons in the whole plan.
Verdict judge(Estimate const& ratio, double threshold, std::size_t comparisons);

/// Returns the factor by which the number of workers would probably have to grow to settle an
/// `unsure` verdict. It is infinite if the ratio lies exactly at the threshold.
double effort_to_settle(Estimate const& ratio, double threshold, std::size_t comparisons);

}  // namespace benchdock::host
