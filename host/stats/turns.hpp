// From the slices of each worker to its mean cost of an iteration.
//
// The estimate follows the mean, so that a rare rehash or flush counts in full. Three things keep
// the machine's own stalls out of it:
//  1. Time that the kernel says the thread went without a CPU is taken off before it gets here.
//  2. Where that cannot be told, slices that were preempted are dropped, if enough are left.
//  3. A spike counts only up to the size that recurs in several workers. The code's own do.
#pragma once

#include <span>
#include <vector>

#include "model/series.hpp"

namespace benchdock::host {

/// For the workers of one round. They are treated alike: if one kept its disturbed slices and
/// another did not, the load would pass for a difference.
void drop_disturbed(std::span<Turns* const> round);

/// The median cost of an iteration, which leaves rare costs out. It is above zero.
double typical_cost(Turns const& turns);

/// The largest spike that two workers have, or one in five. A short worker counts for less, as it
/// has less chance to meet a rare cost. There must be workers, and none may be empty.
double recurring_spike(std::span<Turns const* const> workers);

/// Spikes count up to about the size `spike`.
std::vector<double> worker_means(std::span<Turns const* const> workers, double spike);

/// Of the rounds that it took part in.
std::vector<double> worker_means(Series const& series);

}  // namespace benchdock::host
