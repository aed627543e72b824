// Reads the parts of an entry that name metrics.
#pragma once

#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

/// Reads a field of `expect` such as `ratio: {min: 3}`. Mistakes go to `diagnostics`, or are
/// thrown.
std::vector<Bound> read_bounds(Field const& field, Diagnostics& diagnostics);

/// Returns the names in `tradeoff`. Throws a Diagnostic.
std::vector<std::string> read_tradeoff(NodePtr const& list);

/// Adds the key `metrics` to the settings beside it.
void add_metric_rules(NodePtr const& rules, Overrides& settings);

}  // namespace benchdock::host
