// Reads the rules under a manifest's `gate`.
#pragma once

#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

std::span<ManifestKey const> gate_rule_keys();

/// Mistakes go to `diagnostics`, or are thrown.
GateRule read_gate_rule(Node const& map, Diagnostics& diagnostics);

}  // namespace benchdock::host
