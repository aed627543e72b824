// Reads a source's `defines` and `where`.
#pragma once

#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

/// Sets the entry's fixed defines and its configurations. `where` may be null. Throws a Diagnostic.
void read_configurations(Node const& defines, NodePtr const& where, PluginEntry& entry,
                         Diagnostics& diagnostics);

}  // namespace benchdock::host
