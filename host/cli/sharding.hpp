// The flags that divide a run among machines.
#pragma once

#include "cli/command.hpp"
#include "engine/request.hpp"

namespace benchdock::host {

FlagGroup cluster_flags();

/// Throws InputError for a bad value, or for flags that do not go together.
ShardingOptions read_sharding(Invocation const& invocation);

}  // namespace benchdock::host
