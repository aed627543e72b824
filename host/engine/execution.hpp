// Carries out a plan on this machine, group by group, and keeps its results safe.
#pragma once

#include "engine/request.hpp"
#include "engine/sides.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {

/// A request after planning.
struct PlannedRun {
  Sides sides;
  Plan plan;
  Results balance;                  // the times that shards are balanced by; may be empty
  std::vector<std::string> sbatch;  // the options for a run on Slurm
};

/// `results` describes the plan and the machine, and has nothing measured yet.
Results execute(RunRequest const& request, PlannedRun& planned, Services const& services,
                Results results);

/// Writes the results file, if there is one. Throws RunError if that fails, or if `errors` has
/// the reason why the run ended early.
Results finish_run(Results results, std::optional<Recorder>& recorder,
                   std::vector<std::string> errors = {});

}  // namespace benchdock::host
