// Carries out a plan on this machine, group by group, and saves the results as they come.
#pragma once

#include "engine/request.hpp"
#include "engine/sides.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {

/// What planning makes of a request: the loaded sides, and the plan to run on them.
struct PlannedRun {
  Sides sides;
  Plan plan;
  Results balance;                  // the times that shards are balanced by; may be empty
  std::vector<std::string> sbatch;  // the options for a run on Slurm
};

/// Measures the plan, and returns `results` with the measurements added. On entry, `results`
/// describes only the plan and the machine.
Results execute(RunRequest const& request, PlannedRun& planned, Services const& services,
                Results results);

/// Writes the results file, if there is a recorder, and returns the results. Throws RunError if the
/// write fails, or if `errors`, the reasons why the run ended early, is not empty.
Results finish_run(Results results, std::optional<Recorder>& recorder,
                   std::vector<std::string> errors = {});

}  // namespace benchdock::host
