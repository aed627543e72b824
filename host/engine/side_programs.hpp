// Finds each side's programs, and the executables that its commands name.
#pragma once

#include "builds/side_files.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// Returns, for each side, its programs and its commands, each in the form of a plugin. With no
/// sides it returns one list, of what the selection names. A folder is searched for programs only
/// if `searches_folders` is set, or the selection names some. Throws InputError.
std::vector<std::vector<PluginFile>> find_side_programs(std::vector<SidePath> const& sides,
                                                        Selection const& selection,
                                                        std::vector<std::string> const& plugin_path,
                                                        bool searches_folders);

/// Returns the file names by which the selection may mean an executable that a build makes.
std::set<std::string> named_executables(Selection const& selection);

/// Returns lines that help a user whose revision has built no benchmarks, each after a line feed.
std::string advice_on_building(SidePath const& side);

}  // namespace benchdock::host
