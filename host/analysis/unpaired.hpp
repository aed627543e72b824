// Compares saved results, whose workers did not take turns.
#pragma once

#include "model/results.hpp"
#include "model/settings.hpp"

namespace benchdock::host {

/// Compares each later run with the first, which is the baseline. `overrides` are the settings that
/// the user gave for this comparison, not the settings that the runs were measured with.
Results compare_saved(std::vector<Results> runs, std::vector<std::string> const& labels,
                      Overrides const& overrides);

}  // namespace benchdock::host
