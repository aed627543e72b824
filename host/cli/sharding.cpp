// Reads --shard, --balance and the --slurm flags.
#include "cli/sharding.hpp"

#include <algorithm>

#include "cli/options.hpp"
#include "model/slurm_options.hpp"

namespace benchdock::host {
namespace {

std::string slurm_flag(SlurmKey const& key) { return "slurm-" + std::string(key.name); }

/// The shell script that runs one shard. SlurmRequest::start_shard documents its variables. Exit
/// codes 1, 3 and 4 tell of results, not of a failed task. With the trap, the shell outlasts the
/// program.
constexpr char const* start_shard = R"(program=$1 command=$2
shift 2
trap : TERM
"$program" "$command" --shard "$shard" --out "$out" --resume ${balance:+"--balance=$balance"} \
  "$@" >/dev/null
code=$?
case $code in 1 | 3 | 4) exit 0 ;; *) exit $code ;; esac
)";

/// Returns this command line without the flags that only the submitting machine acts on.
std::vector<std::string> task_command(Invocation const& invocation) {
  constexpr std::array own_flags{"out", "format", "resume", "balance", "export"};
  std::vector<std::string> words{own_executable(), invocation.command};
  for (auto const& [name, value] : invocation.flags) {
    if (name.starts_with("slurm") || std::ranges::count(own_flags, name) > 0) continue;
    words.push_back("--" + name + (value.empty() ? "" : "=" + value));
  }
  words.emplace_back("--");
  words.insert(words.end(), invocation.words.begin(), invocation.words.end());
  return words;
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

ShardingOptions read_sharding(Invocation const& invocation) {
  Named<std::string> slurm_options;
  for (auto const& key : slurm_keys()) {
    for (auto const& text : invocation.values(slurm_flag(key))) {
      if (!invocation.has("slurm")) throw InputError("--" + slurm_flag(key) + " needs --slurm N");
      slurm_options.emplace_back(key.name, text);
    }
  }
  if (invocation.has("shard") && invocation.has("slurm")) {
    throw InputError("--slurm makes its own shards; give it or --shard, not both");
  }
  ShardingOptions sharding;
  if (auto const text = invocation.value("shard")) sharding.shard = parse_shard(*text);
  if (auto const text = invocation.value("slurm")) {
    sharding.slurm = {read_count_flag("--slurm", *text, 1, max_shards), slurm_options,
                      task_command(invocation), start_shard};
  }
  if (auto const file = invocation.value("balance")) {
    if (!sharding.shard && !sharding.slurm) throw InputError("--balance needs --shard or --slurm");
    sharding.balance = resolve_path(*file);
  }
  return sharding;
}

}  // namespace benchdock::host
