// Carries out a plan as a Slurm job array, and merges the shards' results.
#pragma once

#include "engine/execution.hpp"

namespace benchdock::host {

/// Takes the place of `execute` when the request has `sharding.slurm`. If a shard does not finish,
/// the results come back marked incomplete.
Results execute_on_slurm(RunRequest const& request, PlannedRun& planned, PinnedBuilds const& builds,
                         Services const& services, Results results);

}  // namespace benchdock::host
