// Estimates the means of metrics other than time, and how two of them differ. Unlike a time, such a
// metric may be zero or negative.
#pragma once

#include "model/readings.hpp"
#include "stats/estimate.hpp"

namespace benchdock::host {

/// Returns the mean, whose interval has no ends for one reading and no width for equal ones.
/// `readings` must not be empty.
Interval mean_interval(std::span<Reading const> readings);

struct Difference {
  double baseline = 0;
  double candidate = 0;
  /// The candidate over the baseline, if they have the same sign. Otherwise it is 1 plus their
  /// difference over `scale`, and has the same significance as that difference.
  Estimate relative;
  double scale = 0;
  bool is_exact = false;

  bool has_ratio() const {
    auto const ratio = candidate / baseline;
    return ratio > 0 && std::isnormal(ratio);
  }
};

/// A count that takes one of two values by chance repeats a difference this often in 1 run of 256.
/// So fewer pairs give no interval, and are exact only if they all agree.
inline constexpr std::size_t min_pairs_for_a_change = 4;

/// Pairs the readings by their stints. Returns nothing if they have none in common.
std::optional<Difference> paired_difference(std::span<Reading const> baseline,
                                            std::span<Reading const> candidate,
                                            std::size_t layouts);

/// A mean with no interval is taken to be exact.
Difference unpaired_difference(Interval const& baseline, Interval const& candidate);

}  // namespace benchdock::host
