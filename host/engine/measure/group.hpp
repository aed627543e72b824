// Measures one group. In each round every member gets a fresh worker, and the workers take turns
// slice by slice, in random order, on one CPU. Rounds continue until the stopping rule
// (stats/sequential.hpp) has settled every comparison, or the time is up.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Returns the samples of each member. `comparisons` is the number of comparisons in the whole
/// plan.
std::vector<Samples> measure_group(Group const& group, std::size_t comparisons, Launcher& launcher);

/// Runs each member for one iteration in one worker, to get the outcome of its check.
std::vector<Samples> check_group(Group const& group, Launcher& launcher);

/// Measures, or only checks, the members one after another in the supervisor's own process.
std::vector<Samples> measure_in_process(Group const& group, Launcher& launcher, bool only_checks);

}  // namespace benchdock::host
