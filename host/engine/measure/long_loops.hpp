// A program's timed loops are short, so they miss a cost that comes only after many iterations,
// such as a rehash. One longer loop on each side looks for that.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Sets `long_loop_factor` for each candidate that falls behind the baseline in a longer loop.
void try_long_loops(Group const& group, Launcher& launcher, std::vector<Samples>& samples);

}  // namespace benchdock::host
