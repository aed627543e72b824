// Compares saved results, whose workers did not take turns.
#pragma once

#include "model/results.hpp"
#include "model/settings.hpp"

namespace benchdock::host {

/// Gives an interval to each time that has samples but no interval, as those imported from Google
/// Benchmark do.
void estimate_missing_intervals(Results& results);

/// Compares each later run with the first, which is the baseline. `overrides` are the settings that
/// the user gave for this comparison, not the settings that the runs were measured with.
Results compare_saved(std::vector<Results> runs, std::vector<std::string> const& labels,
                      Overrides const& overrides);

}  // namespace benchdock::host
