// What a front end asks the engine to run.
#pragma once

#include <functional>

#include "model/results.hpp"
#include "model/selection_request.hpp"
#include "model/settings.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// How to run the shards of a plan as a Slurm job array.
struct SlurmRequest {
  std::int64_t shards = 1;
  /// Options for sbatch, named by the keys of a manifest's `slurm` section, which they override.
  Named<std::string> options;

  /// The program that the nodes run, followed by its arguments. `start_shard` gets them as "$@".
  std::vector<std::string> command;

  /// Lines of sh that run one shard, carrying on from any results that it has saved. $shard is
  /// "I/N", $out is the results file, and $balance is a results file to balance by, or empty.
  std::string start_shard;
};

/// How to divide a plan among machines. At most one of `shard` and `slurm` may be set.
struct ShardingOptions {
  std::optional<Shard> shard;  // run only this part of the plan
  std::optional<SlurmRequest> slurm;
  std::optional<Path> balance;  // earlier results, whose times decide how the plan is cut
};

/// All that is needed to run one instance again, by itself.
struct Reproduction {
  std::string case_name;
  Params params;
  Settings settings;
  Environment variables;
  std::vector<std::string> plugin_files;
  std::vector<std::string> plugin_path;
  Path folder;  // where its workers start, unless that is the current folder
  std::vector<std::string>
      command;  // for a program or a command; only `variables` and `folder` then apply
  bool needs_workers = false;  // the failure would not show in one process
};

struct RunRequest {
  Mode mode = Mode::run;
  SelectionRequest selection;
  /// The sides to compare, in order. Each is [LABEL=]SIDE, as docs/reference/revisions.md
  /// describes, and the first one is the baseline.
  std::vector<std::string> sides;
  std::vector<WrittenAcceptance> acceptances;  // besides those in the commits between the sides
  std::optional<std::string> label;            // names the run in a history
  std::optional<std::string> out;  // the results file, which is kept up to date during the run
  bool resume = false;             // carry on from what `out` holds; ignored without `out`
  bool in_process = false;         // run the cases in this process, for a debugger or a profiler
  bool tunes = false;    // with Mode::run: race each group's variants, and choose a winner
  bool explain = false;  // profile each instance, or in a comparison each that changed
  bool may_name_later_cases = false;  // the manifest is newer than all the sides
  ShardingOptions sharding;
  std::int64_t jobs = 1;  // how many groups to measure at once; 0 for one on each core
  std::optional<Seconds>
      budget;  // for the whole request, builds included; on Slurm, for each shard

  /// Returns the command that repeats a failed instance, which is stored in the result's `repeat`.
  /// The function may be left unset.
  std::function<std::string(Reproduction const&)> repeat_command;
};

/// These read what a user typed for `accept`, `jobs` and `budget`. Their InputError names `source`.
std::vector<WrittenAcceptance> read_acceptances(std::string const& source,
                                                std::vector<std::string> const& texts);
std::int64_t read_jobs(std::string const& source, std::string const& text);
Seconds read_budget(std::string const& source, std::string const& text);

}  // namespace benchdock::host
