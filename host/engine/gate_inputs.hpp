// Reads what the commits between the sides say to the gate: their trailers, and their edits to its
// rules.
#pragma once

#include "engine/planned_run.hpp"

namespace benchdock::host {

/// Returns a gate that has the trailers of the commits between the baseline and each other side.
Gate gate_with_trailers(std::vector<Side> const& sides);

/// Returns the gate of a comparison, before anything is measured. The plan must be the whole one,
/// and `selection` the one that it was made from.
Gate open_gate(RunRequest const& request, Selection const& selection, PlannedRun& planned);

}  // namespace benchdock::host
