// Reads and writes the setting `metrics`.
#pragma once

#include "model/settings.hpp"

namespace benchdock::host {

/// Reads a map from names to rules, or a list of items such as `ratio=2%:higher`. A rule changes
/// only what it mentions. Throws a Diagnostic.
void read_metric_rules(NodePtr const& value, Settings& settings);

/// Returns text that read_metric_rules reads back unchanged.
std::string metric_rules_text(Settings const& settings);

/// Reads the name of a metric. In that of a built-in one, - may stand for _.
std::string read_metric_name(Node const& node);

}  // namespace benchdock::host
