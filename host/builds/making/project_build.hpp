// Checks a revision out, runs its build, and picks the plugins and programs from what that made.
#pragma once

#include "builds/git/snapshots.hpp"
#include "builds/making/build_site.hpp"
#include "builds/making/built_tree.hpp"
#include "builds/making/project.hpp"

namespace benchdock::host {

/// Throws BuildFailed if the code does not build, and otherwise InputError.
BuiltTree build_project(Project const& project, Snapshot const& snapshot, BuildSite const& site);

}  // namespace benchdock::host
