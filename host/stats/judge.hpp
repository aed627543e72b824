// Gives a verdict on the ratio of two instances that took turns.
//
// The data may be looked at after every round, for as many rounds as time allows, so a difference
// is tested with a confidence sequence: a test whose error rate holds over all looks together. It
// is the Gaussian-mixture t test of Lai ("On confidence sequences", Annals of Statistics 4, 1976),
// in the form of Wang and Ramdas ("Anytime-valid t-tests and confidence sequences for Gaussian
// means with unknown variance", arXiv:2310.03722).
#pragma once

#include "stats/estimate.hpp"

namespace benchdock::host {

/// Returns how many standard errors an estimate must lie from a value to rule that value out. The
/// chance of ever ruling out the true value, at any look, is at most `error_rate`. The result is
/// infinite if there are too few degrees of freedom for any distance to be enough.
double sequential_critical_t(double error_rate, double degrees_of_freedom);

/// Returns the size of change that a verdict of `slower` or `faster` must also rule out: 80% of the
/// threshold, but at least one percentage point less than it. So the margin is 4% for a threshold
/// of 5%, and 0 for 1%, where a margin would make a change of 2% too slow to find.
double margin_of(double threshold);

/// Returns `slower` or `faster` if the ratio is past the threshold, and both 1 and the margin are
/// ruled out; `same` if its whole interval is within the threshold; and otherwise `unsure`.
/// `comparisons` is the number in the whole plan.
Verdict judge(Estimate const& ratio, double threshold, std::size_t comparisons);

/// Returns the factor by which the number of rounds would probably have to grow to settle an
/// `unsure` verdict. It is infinite if the ratio lies exactly at the threshold.
double effort_to_settle(Estimate const& ratio, double threshold, std::size_t comparisons);

/// Returns how likely a slowdown is, given that few instances have one. It only decides where time
/// is spent, and has no part in a verdict.
double chance_of_slowdown(Estimate const& ratio, double threshold);

}  // namespace benchdock::host
