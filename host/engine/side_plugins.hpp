// Decides which of the sides' files are their plugins.
#pragma once

#include "builds/side_files.hpp"
#include "model/plugin_file.hpp"

namespace benchdock::host {

/// Returns each side's plugins, one file for each name. Throws InputError if a folder has no
/// plugin, has a file that may be a plugin but cannot be read, or has two builds of one with no way
/// to choose.
std::vector<std::vector<PluginFile>> find_side_plugins(std::vector<SideFiles> const& sides,
                                                       std::vector<std::string>& warnings);

}  // namespace benchdock::host
