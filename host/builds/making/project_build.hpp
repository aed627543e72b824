// Runs a project's build in its workspace, and picks the plugins from what it made.
#pragma once

#include "builds/making/build_log.hpp"
#include "builds/making/built_tree.hpp"
#include "builds/making/project.hpp"
#include "builds/making/toolchain.hpp"

namespace benchdock::host {

/// Returns a tree with only `plugins`, `executables`, `hints` and `missing` set. The workspace must
/// hold the snapshot. Throws BuildFailed.
BuiltTree build_project(Project const& project, Workspace const& workspace,
                        Snapshot const& snapshot, Toolchain const& toolchain, BuildLog& log);

}  // namespace benchdock::host
