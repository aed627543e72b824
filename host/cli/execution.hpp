// Carries out a plan, group by group, and keeps its results safe.
#pragma once

#include "cli/workbench.hpp"

namespace benchdock::host {

/// Results with the plan's and the machine's description, and nothing measured yet.
Results begin_results(Plan const& plan, Workbench const& workbench, Invocation const& invocation,
                      Mode mode);

/// Honours --out, --resume, --in-process and --format. Returns the exit code.
int execute(Plan const& plan, Workbench& workbench, Invocation const& invocation, Results results);

}  // namespace benchdock::host
