// Estimates the ratio of two instances that took turns, with an error from the variance between
// their rounds.
#pragma once

#include <optional>

#include "stats/estimate.hpp"

namespace benchdock::host {

/// Returns the candidate's mean divided by the baseline's, over the rounds that both took part in.
/// The rounds with the highest and lowest ratios are trimmed, unless the sides differ in rare
/// costs, or the ratio depends on the offset of the code. Rounds with a starved worker are left
/// out, unless they are most of the rounds or all of one offset's.
Estimate paired_ratio(Series const& baseline, Series const& candidate, std::size_t layouts = 1);

/// Returns the ratio over the same rounds, with no spike capped and no round trimmed.
Estimate plain_ratio(Series const& baseline, Series const& candidate, std::size_t layouts = 1);

/// Returns the ratio of a typical iteration, from slices that ran one right after the other. It
/// sees through a machine whose speed jumps from one millisecond to the next, but it is blind to
/// rare costs. Returns nothing if the workers had too few turns, or if the means disagree with it.
std::optional<Estimate> neighbour_ratio(Series const& baseline, Series const& candidate,
                                        std::size_t layouts = 1);

}  // namespace benchdock::host
