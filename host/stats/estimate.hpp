// Means and ratios with their errors, from the spread between workers, and verdicts on them.
#pragma once

#include "model/verdict.hpp"
#include "stats/turns.hpp"

namespace benchdock::host {

/// A positive quantity whose logarithm is taken to follow Student's t.
struct Estimate {
  double value = 0;
  double relative_error = 0;      // the standard error of the logarithm
  double degrees_of_freedom = 0;  // 0 where there is no spread to go by
  std::size_t workers = 0;
};

double mean_of(std::span<double const> values);

/// `value`, with the standard error of the mean of `relative`, which has a number for each worker.
Estimate with_error(double value, std::span<double const> relative);

Estimate estimate_mean(std::span<double const> means);

/// The candidate's mean over the baseline's, for workers that did not take turns.
Estimate unpaired_ratio(Estimate const& baseline, Estimate const& candidate);

Interval interval_of(Estimate const& estimate);

/// The estimate that would have given that interval, for a file that lacks its workers' means.
Estimate estimate_behind(Interval const& interval);

/// Whether sampling may stop after this many workers: at `least`, and each half as many again.
bool is_look(std::size_t workers, std::size_t min_workers);

/// `comparisons` counts those of the whole plan.
Verdict judge(Estimate const& ratio, double threshold, std::size_t comparisons);

/// How many times as many workers would probably settle an `unsure`; infinite if the ratio lies
/// at the threshold itself.
double effort_to_settle(Estimate const& ratio, double threshold, std::size_t comparisons);

}  // namespace benchdock::host
