// What the results say of a plugin, and whether two such records are of one build.
#pragma once

#include "model/description.hpp"
#include "model/results.hpp"

namespace benchdock::host {

PluginRecord record_of(PluginInfo const& plugin, std::string const& side);

/// How the second build of a plugin differs from the first, in itself or a library; or nothing.
std::optional<std::string> build_difference(PluginRecord const& before, PluginRecord const& after);

}  // namespace benchdock::host
