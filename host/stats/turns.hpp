// Turns the slices of each worker into its mean cost of an iteration.
//
// The estimate follows the mean, so that a rare rehash or flush counts in full. Three things keep
// the machine's own stalls out of it:
//  1. Time that the kernel says the thread went without a CPU is taken off before it gets here.
//  2. Where that time is uncertain, preempted slices are dropped, if enough others remain.
//  3. A spike (the time that a slice takes beyond the median cost) is capped at the largest size
//     seen in several workers: the code's own rare costs recur, and the machine's stalls do not.
#pragma once

#include <span>
#include <vector>

#include "model/series.hpp"

namespace benchdock::host {

/// Drops the disturbed slices of one round's workers, but only if every worker has enough others
/// left. If one worker kept its disturbed slices and another did not, the machine's load would look
/// like a difference between them.
void drop_disturbed(std::span<Turns* const> round);

/// Returns the share of threaded workers' time for which other programs kept them from running.
double starved_share(std::span<Turns const> workers);

/// Returns whether a threaded worker was kept from running for more than half of its time. Its few
/// slices then say more about the scheduler than about the code.
bool is_starved(Turns const& turns);

/// Returns the mean cost of a timed iteration, with every spike in full. It is always above zero.
double plain_mean(std::span<Turn const> turns);

/// Returns the median cost of an iteration, which leaves rare costs out. It is always above zero.
double typical_cost(Turns const& turns);

/// Returns the largest size of spike that at least two workers, and at least a fifth of them, have
/// reached. A short worker counts for less in that fifth, as it has less chance to meet a rare
/// cost. `workers` must not be empty, and each must have turns.
double recurring_spike(std::span<Turns const* const> workers);

/// Returns each worker's mean cost of an iteration, with spikes capped near the size `spike`.
std::vector<double> worker_means(std::span<Turns const* const> workers, double spike);

/// Returns an instance's mean cost in each round that it took part in, with spikes capped near the
/// size that recurs in those rounds.
std::vector<double> worker_means(Series const& series);

}  // namespace benchdock::host
