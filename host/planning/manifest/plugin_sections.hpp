// Reads the items of a manifest's `plugins`.
#pragma once

#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

std::span<ManifestKey const> source_keys();

/// Mistakes go to `diagnostics`, or are thrown if they spoil the whole item.
PluginEntry read_plugin_entry(NodePtr const& item, Diagnostics& diagnostics);

}  // namespace benchdock::host
