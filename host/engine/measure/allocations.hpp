// Counts an instance's allocations. That slows the allocator, so it has a worker of its own.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Sets `samples.counted`, or adds a warning.
void count_allocations(Instance const& instance, Settings const& settings, Job const& job,
                       Launcher& launcher, Samples& samples);

}  // namespace benchdock::host
