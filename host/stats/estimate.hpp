// Estimates means and ratios, with errors from the variance between workers.
#pragma once

#include <optional>

#include "model/verdict.hpp"
#include "stats/turns.hpp"

namespace benchdock::host {

/// A positive quantity whose logarithm is taken to follow Student's t.
struct Estimate {
  double value = 0;
  double relative_error = 0;      // the standard error of the logarithm
  double degrees_of_freedom = 0;  // 0 if the error is unknown, as with a single worker
  std::size_t workers = 0;
  std::size_t layouts = 1;  // more than 1 if the error is that between so many layouts
  /// The part of the error that further rounds in those layouts cannot shrink, once it is known.
  std::optional<double> layout_error = 0.0;
};

/// `values` must not be empty.
double mean_of(std::span<double const> values);

/// Returns an estimate of `value` whose relative error is the standard error of the mean of
/// `relative`, which holds one number for each worker.
Estimate with_error(double value, std::span<double const> relative);

Estimate estimate_mean(std::span<double const> means);

/// Returns the candidate's mean divided by the baseline's, for workers that did not take turns.
Estimate unpaired_ratio(Estimate const& baseline, Estimate const& candidate);

/// Returns the 95% confidence interval, which has no ends if the estimate's error is unknown.
Interval interval_of(Estimate const& estimate);

/// Returns how many standard errors an interval reaches that misses at this rate.
double critical_t(double degrees_of_freedom, double error_rate);

/// Returns how many standard errors the intervals of the results reach.
double interval_reach(double degrees_of_freedom);

/// This is for a saved interval. Five workers are the default minimum, and so the cautious guess.
inline constexpr double assumed_degrees_of_freedom = 4;

/// Inverts interval_of, for a results file that has an interval but lacks the workers' means.
Estimate estimate_behind(Interval const& interval);

}  // namespace benchdock::host
