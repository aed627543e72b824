// Measures what the processor could do at best, in turns with a kernel.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"
#include "planning/catalog/catalog.hpp"

namespace benchdock::host {

/// Loads the plugin that measures the limits, and returns whether there is one.
bool load_limits(Catalog& catalog);

/// Gives the members that declare their flops or their bytes the counters for those peaks, unless
/// they have a peak of their own, as on a GPU.
void add_limits(Group const& group, std::vector<Samples>& samples, Launcher& launcher);

}  // namespace benchdock::host
