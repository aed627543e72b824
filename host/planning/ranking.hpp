// Puts instances of separate cases into groups, so that they are ranked as variants are.
#pragma once

#include "model/plan.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// Regroups the instances of the ranking's cases by the parameters that all those cases have. A
/// glob may leave out the plugin's name. Mistakes go to `diagnostics`.
void rank_cases(CaseRanking const& ranking, MissingCases missing, std::vector<Group>& groups,
                Diagnostics& diagnostics);

}  // namespace benchdock::host
