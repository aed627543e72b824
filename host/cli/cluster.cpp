// Reads --shard, --balance and the --slurm flags.
#include "cli/cluster.hpp"

#include "planning/shard.hpp"
#include "store/recorder.hpp"
#include "support/quantity.hpp"

namespace benchdock::host {
namespace {

std::string slurm_flag(SlurmKey const& key) { return "slurm-" + std::string(key.name); }

std::vector<std::string> sbatch_options(Invocation const& invocation, SlurmOptions options,
                                        Diagnostics& diagnostics) {
  for (auto const& key : slurm_keys()) {
    for (auto const& text : invocation.values(slurm_flag(key))) {
      if (!invocation.has("slurm")) throw InputError("--" + slurm_flag(key) + " needs --slurm N");
      diagnostics.attempt([&] { key.read(flag_value("--" + slurm_flag(key), text), options); });
    }
  }
  if (options.exclusive.value_or(true)) options.words.insert(options.words.begin(), "--exclusive");
  return options.words;
}

}  // namespace

FlagGroup cluster_flags() {
  FlagGroup group{
      "Several machines",
      {{"shard", "I/N", "only part I of N, from 1; `benchdock merge` joins the parts"},
       {"slurm", "N", "run N shards as a Slurm job array, and merge them"},
       {"balance", "FILE", "make the shards equally long by the times in this results file"}}};
  for (auto const& key : slurm_keys()) {
    group.flags.push_back({slurm_flag(key), std::string(key.value_name), std::string(key.doc),
                           key.name == "options"});
  }
  return group;
}

ShardingOptions read_sharding(Invocation const& invocation, Manifest const& manifest,
                              Diagnostics& diagnostics) {
  ShardingOptions sharding{.sbatch = sbatch_options(invocation, manifest.slurm, diagnostics)};
  if (invocation.has("shard") && invocation.has("slurm")) {
    throw InputError("--slurm makes its own shards; give it or --shard, not both");
  }
  if (auto const text = invocation.value("shard")) sharding.shard = parse_shard(*text);
  if (auto const text = invocation.value("slurm")) {
    diagnostics.attempt([&] {
      sharding.slurm_shards = read_integer(*flag_value("--slurm", *text), 1, max_shards);
    });
  }
  if (auto const file = invocation.value("balance")) {
    if (!sharding.shard && !invocation.has("slurm")) {
      throw InputError("--balance needs --shard or --slurm");
    }
    sharding.balance = read_saved(resolve_path(*file));
  }
  return sharding;
}

}  // namespace benchdock::host
