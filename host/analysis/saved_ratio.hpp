// Gathers the evidence on two saved results, whose workers did not take turns.
#pragma once

#include "model/results.hpp"
#include "verdict/decide.hpp"

namespace benchdock::host {

/// The default threshold for saved results: how far two runs of the same code commonly lie apart.
inline constexpr double usual_drift = 0.25;

/// Gives an interval to each time that has repetitions but no interval, as those imported from
/// Google Benchmark do.
void estimate_missing_intervals(Results& results);

/// Both results must have a time.
Evidence saved_evidence(Result const& baseline, Result const& candidate);

}  // namespace benchdock::host
