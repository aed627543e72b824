// Finds each side's programs, and the executables that its commands name.
#pragma once

#include "planning/selection.hpp"
#include "sides/side.hpp"

namespace benchdock::host {

/// Sets each side's `programs`. A folder is searched for them only if `searches_folders` is set, or
/// the selection names some. Throws InputError.
void find_programs(std::vector<Side>& sides, Selection const& selection,
                   std::vector<std::string> const& plugin_path, bool searches_folders);

/// Returns the file names by which the selection may mean an executable that a build makes.
std::set<std::string> named_executables(Selection const& selection);

/// Returns a glob for the instances that the entry can give.
std::string scope_of(ProgramEntry const& entry);

/// Returns whether there is something to run that no build makes: a command, or a script.
bool may_need_no_build(Selection const& selection);

/// Returns lines that help a user whose revision has built no benchmarks, each after a line feed.
std::string advice_on_building(Side const& side);

}  // namespace benchdock::host
