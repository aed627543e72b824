// Divides a budget among a run's groups.
#pragma once

#include "engine/schedule/workload.hpp"

namespace benchdock::host {

/// Gives each group a first look, and the rest of the time to those where a change is likeliest.
/// Throws if some group got no look or no end to its audit, after finishing the others.
void measure_within_budget(Workload& workload, Bench& bench, Clock::time_point deadline);

}  // namespace benchdock::host
