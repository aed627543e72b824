// The flags that spread a run over machines.
#pragma once

#include "cli/workbench.hpp"
#include "results/results.hpp"

namespace benchdock::host {

FlagGroup cluster_flags();

struct Spread {
  std::optional<Shard> shard;
  std::optional<std::int64_t> slurm_shards;
  Results balance;                  // empty without --balance
  std::vector<std::string> sbatch;  // its options
};

/// Throws InputError for flags that do not go together. A bad value goes to `problems`.
Spread read_spread(Invocation const& invocation, Manifest const& manifest, Problems& problems);

/// What `execute` is to a local run.
int execute_on_slurm(Plan const& plan, Workbench& workbench, Invocation const& invocation,
                     Spread const& spread, Results results);

}  // namespace benchdock::host
