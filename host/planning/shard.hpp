// Cuts a plan into shards. Pure, so every machine that has the same inputs makes the same cut.
#pragma once

#include "model/plan.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// Keeps the groups of one shard, in their order. The shards take about equally long: by the times
/// in `earlier` for the instances that it has, and otherwise by their `time` settings.
Plan take_shard(Plan plan, Shard shard, Results const& earlier = {});

}  // namespace benchdock::host
