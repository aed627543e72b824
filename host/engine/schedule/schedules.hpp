// The two ways of dividing a run's time among its groups.
#pragma once

#include "engine/schedule/workload.hpp"

namespace benchdock::host {

/// Gives each group its own allowance. The time that settled groups have saved then goes to those
/// that are in doubt.
void measure_by_allowance(Workload& workload);

/// Gives each group a first look, and the rest of the time to those where a change is likeliest.
/// Throws if some group got no look, after finishing the others.
void measure_within_budget(Workload& workload, Bench& bench, Clock::time_point deadline);

}  // namespace benchdock::host
