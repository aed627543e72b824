// Chooses the CPUs on which several groups are measured at the same time.
#pragma once

#include <vector>

#include "supervisor/runner.hpp"

namespace benchdock::host {

/// Returns up to `wanted` of the `allowed` CPUs, each on a core of its own. They are spread evenly
/// over the memory nodes, and within a node over its caches. The CPU quota limits their number too.
std::vector<int> choose_lane_cpus(Cpus const& allowed, std::size_t wanted, Runner const& runner);

}  // namespace benchdock::host
