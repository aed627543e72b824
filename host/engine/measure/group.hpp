// Measures one group. In each round every member gets a fresh worker, and the workers take turns
// slice by slice, in random order, on one CPU. Rounds go on until stats/contest.hpp is content.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// `comparisons` counts those of the whole plan.
std::vector<Samples> measure_group(Group const& group, std::size_t comparisons, Launcher& launcher);

/// Each member once, for one iteration.
std::vector<Samples> check_group(Group const& group, Launcher& launcher);

/// Each member in turn, in this process.
std::vector<Samples> measure_in_process(Group const& group, Launcher& launcher, bool only_checks);

}  // namespace benchdock::host
