// The flags that spread a run over machines.
#pragma once

#include "engine/sides.hpp"
#include "model/results.hpp"

namespace benchdock::host {

FlagGroup cluster_flags();

struct ShardingOptions {
  std::optional<Shard> shard;
  std::optional<std::int64_t> slurm_shards;
  Results balance;                  // empty without --balance
  std::vector<std::string> sbatch;  // its options
};

/// Throws InputError for flags that do not go together. A bad value goes to `problems`.
ShardingOptions read_sharding(Invocation const& invocation, Manifest const& manifest,
                              Diagnostics& diagnostics);

/// What `execute` is to a local run.
int execute_on_slurm(Plan const& plan, Sides& sides, Invocation const& invocation,
                     ShardingOptions const& sharding, Results results);

}  // namespace benchdock::host
