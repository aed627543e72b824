// Times single iterations, in workers of their own.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Fills in each member's `latencies`, or gives it a warning that says why it has none.
void measure_latencies(Group const& group, Launcher& launcher, std::vector<Samples>& samples);

}  // namespace benchdock::host
