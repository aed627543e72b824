// Finds the best right variant of each group: heats choose a few finalists, which are then audited
// and measured afresh, so that the luck that took them through the heats is not in their times.
#pragma once

#include "engine/schedule/collector.hpp"

namespace benchdock::host {

/// Makes the plan one for tuning, which no plain run can resume or be merged with. Throws
/// InputError if it has nothing to tune.
void prepare_for_tuning(PlannedRun& planned, Services const& services);

/// Adds each of the groups to the collector. Throws std::runtime_error if the budget runs out
/// first.
void tune_groups(std::vector<Group const*> const& groups, PlannedRun& planned,
                 Services const& services, Bench& bench, Collector& collector);

}  // namespace benchdock::host
