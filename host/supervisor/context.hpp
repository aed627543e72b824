// The description of the machine and the plugins that goes with results.
#pragma once

#include "model/description.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// Without plugins. With no label given, it is the git commit of the current folder, if any.
Context describe_machine(std::optional<std::string> const& label);

PluginRecord record_of(PluginInfo const& plugin, std::string const& side);

/// How the second build of a plugin differs from the first, in itself or a library; or nothing.
std::optional<std::string> build_difference(PluginRecord const& before, PluginRecord const& after);

}  // namespace benchdock::host
