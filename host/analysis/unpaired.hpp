// Compares saved results, whose workers did not take turns.
#pragma once

#include "model/gate_rules.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// Compares each later run with the first, which is the baseline. `overrides` are the settings that
/// the user gave for this comparison, not the settings that the runs were measured with. An
/// instance is selected, and gets its rules, by the name that it has in the last run that has it.
Results compare_saved(std::vector<Results> runs, std::vector<std::string> const& labels,
                      Overrides const& overrides, std::span<GateRule const> rules,
                      std::function<bool(Result const&)> const& is_selected);

}  // namespace benchdock::host
