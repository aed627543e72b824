// Runs the workers of each source that a group needs besides its timed ones.
#pragma once

#include "analysis/group_judge.hpp"
#include "engine/measure/launcher.hpp"

namespace benchdock::host {

/// Adds to each member's samples what the sources find, or else why they find nothing.
void run_extra_workers(Group const& group, Judging const& judging, Launcher& launcher,
                       std::vector<Samples>& samples);

}  // namespace benchdock::host
