// The steps from a request to a plan, which running and bisecting share.
#pragma once

#include "engine/catalogs.hpp"
#include "engine/request.hpp"
#include "sides/resolver.hpp"

namespace benchdock::host {

/// What planning makes of a request: the loaded sides, and the plan to run on them.
struct PlannedRun {
  Catalogs catalogs;
  Plan plan;
  Results balance;                  // the times that shards are balanced by; may be empty
  std::vector<std::string> sbatch;  // the options for a run on Slurm
};

/// Adds the project's benchdock.yaml to a comparison that names no manifest, unless all its sides
/// are files, and to a run that selects nothing. Throws InputError if the output would replace a
/// manifest.
RunRequest with_default_manifest(RunRequest request);

/// Loads the sides that `resolver` has returned, and plans the run. Throws InputError if there is
/// any diagnostic, whether already in `diagnostics` or found here.
PlannedRun plan_run(RunRequest const& request, SideResolver const& resolver,
                    std::vector<Side> const& sides, Services const& services,
                    Diagnostics diagnostics = {});

/// Returns results that describe the plan and the machine, with nothing measured yet.
Results begin_results(RunRequest const& request, PlannedRun const& planned, Runner const& runner);

}  // namespace benchdock::host
