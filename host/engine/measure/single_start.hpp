// Saves further starts of a program that cannot be given a count of iterations, and so repeats a
// very slow set-up many times in each.
#pragma once

#include "model/plan.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Call this after a group's first round. If a start is that dear, and its repetitions show no
/// difference between the members, each repetition becomes a round of its own and the result is
/// true. A difference may be the luck of one process, so it must be confirmed by further rounds.
bool settle_from_single_start(Group const& group, std::size_t comparisons,
                              std::vector<Samples>& samples);

}  // namespace benchdock::host
