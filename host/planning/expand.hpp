// Expands a selection into the groups of instances for one build.
#pragma once

#include "model/plan.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// Returns the selected instances, with variants grouped for ranking. Each mistake goes to
/// `diagnostics`, and only the item that has the mistake is left out. A group's settings are
/// those that measure; each member has all of its own.
std::vector<Group> expand(Selection const& selection, Catalog& catalog, Diagnostics& diagnostics,
                          std::vector<std::string>& warnings);

}  // namespace benchdock::host
