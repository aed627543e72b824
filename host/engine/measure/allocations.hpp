// Counts an instance's allocations. Counting slows the allocator, so it is done in a separate
// worker whose times are not used.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Sets `samples.counted`, or adds a warning to `samples` if there is no count to trust.
void count_allocations(Instance const& instance, Settings const& settings, Job const& job,
                       Launcher& launcher, Samples& samples);

}  // namespace benchdock::host
