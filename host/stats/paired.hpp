// The ratio of two instances that took turns, from the spread between their rounds.
#pragma once

#include <optional>

#include "stats/estimate.hpp"

namespace benchdock::host {

/// The earlier round whose workers this one starts in the opposite order, if any.
///
/// The kernel hands freed memory out again in a fixed order, so a slow stretch of it goes to the
/// worker that starts first in every round, or in every other. Two rounds apart, both cancel.
inline std::optional<std::size_t> mirrored_round(std::size_t round) {
  return round % 4 >= 2 ? std::optional(round - 2) : std::nullopt;
}

/// The candidate's mean over the baseline's, from the rounds that both took part in. The rounds
/// with the highest and the lowest ratios are trimmed, unless the sides differ in rare costs.
Estimate paired_ratio(Series const& baseline, Series const& candidate);

}  // namespace benchdock::host
