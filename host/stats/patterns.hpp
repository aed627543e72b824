// Finds patterns in an instance's samples that one mean would hide.
#pragma once

#include "model/series.hpp"

namespace benchdock::host {

/// Returns whether an iteration costs clearly more near the end of a worker than near its start, in
/// nearly every worker. A machine's drift goes both ways, so it does not look like that.
bool cost_grows(Series const& series);

/// A busy machine can halve a worker's speed, but seldom does worse.
inline constexpr double slow_worker_factor = 3;

/// Counts the workers whose typical cost is over `slow_worker_factor` times the median worker's.
std::size_t count_slow_workers(Series const& series);

}  // namespace benchdock::host
