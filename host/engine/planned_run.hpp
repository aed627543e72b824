// The steps from a request to a plan, which running and bisecting share.
#pragma once

#include "engine/request.hpp"
#include "engine/side_builder.hpp"
#include "engine/sides.hpp"

namespace benchdock::host {

/// What planning makes of a request: the loaded sides, and the plan to run on them.
struct PlannedRun {
  Sides sides;
  Plan plan;
  Results balance;                  // the times that shards are balanced by; may be empty
  std::vector<std::string> sbatch;  // the options for a run on Slurm
};

/// Adds the project's benchdock.yaml to a comparison that names no manifest, unless all its sides
/// are files. Throws InputError if the output would replace a manifest.
RunRequest with_default_manifest(RunRequest request);

/// Loads the sides that `builder` has built, and plans the run. Throws InputError if there is any
/// diagnostic, whether already in `diagnostics` or found here.
PlannedRun plan_run(RunRequest const& request, SideBuilder const& builder,
                    std::vector<SidePath> const& sides, Services const& services,
                    Diagnostics diagnostics = {});

/// Returns results that describe the plan and the machine, with nothing measured yet.
Results begin_results(RunRequest const& request, PlannedRun const& planned, Runner const& runner);

}  // namespace benchdock::host
