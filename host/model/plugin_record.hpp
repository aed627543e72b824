// Makes the record of a plugin that a results file keeps, and tells whether two records describe
// the same build.
#pragma once

#include "model/description.hpp"
#include "model/results.hpp"

namespace benchdock::host {

PluginRecord record_of(PluginInfo const& plugin, std::string const& side);

/// Returns a message that names the plugin or library that has changed, or nothing if none has.
std::optional<std::string> build_difference(PluginRecord const& before, PluginRecord const& after);

}  // namespace benchdock::host
