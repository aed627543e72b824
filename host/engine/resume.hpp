// Carries on from the results that an earlier run has left.
#pragma once

#include "engine/catalogs.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// Throws InputError unless `earlier` has the same mode, sides, shard, plan, revisions and builds
/// as the run that `results` describes.
void require_resumable(Results const& earlier, Catalogs& catalogs, Results const& results);

/// Checks `earlier` with require_resumable, and moves its measurements into `results`, which has
/// none yet. If `earlier` was merged from shards, this machine is appended to its list of machines.
void resume_from(Results earlier, Plan const& plan, Catalogs& catalogs, Results& results);

}  // namespace benchdock::host
