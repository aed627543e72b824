// Compares saved results, whose workers did not take turns.
#pragma once

#include "model/results.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// The first run is the baseline. Of the selection, the filters and the settings given as flags
/// count.
Results compare_saved(std::vector<Results> runs, std::vector<std::string> const& labels,
                      Selection const& selection);

}  // namespace benchdock::host
