// From a selection to the groups of one build.
#pragma once

#include "model/plan.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// Variants are grouped for ranking. Whatever has a problem is left out, and the rest is kept.
std::vector<Group> expand(Selection const& selection, Build& build, Diagnostics& diagnostics,
                          std::vector<std::string>& warnings);

}  // namespace benchdock::host
