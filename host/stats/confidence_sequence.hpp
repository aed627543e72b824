// The data may be looked at after every round, for as many rounds as time allows, so a value is
// ruled out by a confidence sequence. It is the Gaussian-mixture t test of Lai ("On confidence
// sequences", Annals of Statistics 4, 1976), in the form of Wang and Ramdas ("Anytime-valid t-tests
// and confidence sequences for Gaussian means with unknown variance", arXiv:2310.03722).
#pragma once

namespace benchdock::host {

/// Returns how many standard errors an estimate must lie from a value to rule that value out. For
/// the mean of independent normal values, the chance of ever ruling out the true one, at any look,
/// is at most `error_rate`. The result is infinite if there are too few degrees of freedom for any
/// distance to be enough.
double sequential_critical_t(double error_rate, double degrees_of_freedom);

}  // namespace benchdock::host
