// Carries out a plan, group by group, and keeps its results safe.
#pragma once

#include "engine/sides.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {

/// Results with the plan's and the machine's description, and nothing measured yet.
Results begin_results(Plan const& plan, Sides const& sides, Invocation const& invocation,
                      Mode mode);

/// Honours --out, --resume, --in-process and --format. Returns the exit code.
int execute(Plan const& plan, Sides& sides, Invocation const& invocation, Results results);

/// Saves and prints the results, and returns the exit code. `stopped` is that of whatever cut the
/// run short, or 0.
int conclude_run(Results const& results, std::optional<Recorder>& recorder,
                 Invocation const& invocation, int stopped);

}  // namespace benchdock::host
