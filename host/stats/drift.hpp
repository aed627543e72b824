// Estimates how far apart two saved runs may lie without any change to the code.
#pragma once

#include <vector>

namespace benchdock::host {

/// Returns the threshold for comparing saved runs whose instances have these ratios. It is 25%, or
/// up to 60% if the ratios scatter so much that the machine must have drifted further.
/// docs/performance.md has the drift that was measured.
double drift_threshold(std::vector<double> ratios);

}  // namespace benchdock::host
