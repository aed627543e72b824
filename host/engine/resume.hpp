// Carries on from the results that an earlier run has left.
#pragma once

#include "engine/sides.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// Throws InputError unless the earlier results are of this very plan and these very builds.
void require_resumable(Results const& earlier, Sides& sides, Results const& results);

/// Checks them, and moves them into `results`, which has nothing measured yet. If they were merged
/// from shards, this machine becomes the last of their machines.
void resume_from(Results earlier, Sides& sides, Results& results);

}  // namespace benchdock::host
