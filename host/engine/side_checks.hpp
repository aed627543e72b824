// Checks that what the sides have loaded is fit to measure, and really differs between them.
#pragma once

#include "builds/own_libraries.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// Throws InputError if the plugin has loaded another build of a library than its side's own copy.
void require_own_libraries(PluginRecord const& plugin, OwnLibraries const& own);

/// Returns warnings about plugins that are unoptimised or sanitized.
std::vector<std::string> warnings_about_builds(std::vector<PluginRecord> const& plugins);

/// Returns warnings about sides that are the same build, or that share a file which may be part of
/// the change. `files` has an item for each side.
std::vector<std::string> warnings_about_sharing(std::vector<PluginRecord> const& plugins,
                                                std::vector<SidePath> const& sides,
                                                std::vector<SideFiles> const& files);

}  // namespace benchdock::host
