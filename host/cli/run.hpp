// What run, check and the comparison of builds share.
#pragma once

#include "engine/sides.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// Plans, and then prints the ids or measures, here or on Slurm. Returns the exit code.
int plan_and_execute(Invocation const& invocation, Mode mode,
                     std::vector<std::string> const& manifests,
                     std::vector<BuildPath> const& builds = {});

}  // namespace benchdock::host
