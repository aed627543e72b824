// Cuts a plan into shards. The cut depends only on the arguments, so all machines agree on it.
#pragma once

#include "model/plan.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// Returns the plan with only the groups of one shard, in their original order. The shards are
/// balanced to take about equally long. An instance's duration comes from `earlier` if it is there,
/// and otherwise from the `time` setting.
Plan take_shard(Plan plan, Shard shard, Results const& earlier = {});

}  // namespace benchdock::host
