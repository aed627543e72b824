// Takes code layouts into account: in the error of an estimate, and as an effect of their own.
#pragma once

#include <optional>

#include "stats/estimate.hpp"

namespace benchdock::host {

/// The rounds that have samples, in order, and the number of layouts that they went through.
struct Design {
  std::vector<std::size_t> rounds;
  std::size_t layouts = 1;
};

/// Returns how many different offsets the rounds have.
std::size_t count_offsets(Design const& design);

/// Returns whether there are enough whole sweeps for `offsets_matter` to see an effect, if any.
bool can_compare_offsets(Design const& design);

/// Returns whether `values`, one for each round, clearly differ between the offsets of a sweep.
bool offsets_matter(Design const& design, std::span<double const> values);

/// Returns weights with a mean of 1 that give each offset the same say, even if rounds are missing.
std::vector<double> offset_weights(Design const& design);

/// Returns an estimate of `value`, given each round's relative residual.
///
/// Rounds in one layout share its luck, so the layouts are the units of replication: this is a
/// cluster-robust standard error. If `by_offset` is true, the differences between the offsets are
/// left out of it, as in a stratified sample, since a whole sweep cancels them.
Estimate with_layout_error(double value, Design const& design, std::span<double const> residuals,
                           bool by_offset);

/// Returns an instance's mean time over its workers and layouts.
Estimate estimate_time(Series const& series, std::size_t layouts);

/// Returns the times of the fastest and the slowest layouts, as multiples of the mean, if the
/// layouts clearly differ.
std::optional<std::pair<double, double>> layout_range(Series const& series, std::size_t layouts);

}  // namespace benchdock::host
