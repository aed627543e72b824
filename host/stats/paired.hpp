// Estimates the ratio of two instances that took turns, with an error from the variance between
// their rounds.
#pragma once

#include <optional>

#include "stats/estimate.hpp"

namespace benchdock::host {

/// Returns the earlier round that `round` mirrors, if any. A round starts its workers in the
/// reverse order of the round that it mirrors.
///
/// The kernel hands out freed memory in a fixed order, so a slow stretch of memory goes to the
/// worker that starts first, in every round or in every other round. Reversing the order two rounds
/// later cancels both patterns.
inline std::optional<std::size_t> mirrored_round(std::size_t round) {
  return round % 4 >= 2 ? std::optional(round - 2) : std::nullopt;
}

/// Returns the candidate's mean divided by the baseline's, over the rounds that both took part in.
/// The rounds with the highest and lowest ratios are trimmed, unless the sides differ in rare
/// costs.
Estimate paired_ratio(Series const& baseline, Series const& candidate);

}  // namespace benchdock::host
