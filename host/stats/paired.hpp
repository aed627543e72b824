// Estimates the ratio of two instances that took turns, with an error from the variance between
// their rounds.
#pragma once

#include "stats/estimate.hpp"

namespace benchdock::host {

/// Returns the candidate's mean divided by the baseline's, over the rounds that both took part in.
/// The rounds with the highest and lowest ratios are trimmed, unless the sides differ in rare
/// costs, or the ratio depends on the offset of the code.
Estimate paired_ratio(Series const& baseline, Series const& candidate, std::size_t layouts = 1);

}  // namespace benchdock::host
