// Reads a manifest's `build` and `sides` sections.
#pragma once

#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

std::span<ManifestKey const> build_keys();
std::span<ManifestKey const> side_keys();

/// Each returns the valid parts. Mistakes go to `diagnostics`.
Recipe read_recipe(Node const& map, Diagnostics& diagnostics);
std::vector<NamedSide> read_named_sides(Node const& map, Diagnostics& diagnostics);

}  // namespace benchdock::host
