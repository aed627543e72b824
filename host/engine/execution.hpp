// Carries out a plan on this machine, group by group, and saves the results as they come.
#pragma once

#include "engine/planned_run.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {

/// Measures the plan, and returns `results` with the measurements added. On entry, `results`
/// describes only the plan and the machine.
Results execute(RunRequest const& request, PlannedRun& planned, Services const& services,
                Results results);

/// Writes the results file, if there is a recorder, and returns the results. Throws RunError if the
/// write fails, or if `errors`, the reasons why the run ended early, is not empty.
Results finish_run(Results results, std::optional<Recorder>& recorder,
                   std::vector<std::string> errors = {});

}  // namespace benchdock::host
