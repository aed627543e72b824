// Summarises the times of single iterations.
#pragma once

#include "model/latency.hpp"

namespace benchdock::host {

/// `counts` must have at least one time.
Latency summarise(LatencyCounts const& counts);

}  // namespace benchdock::host
