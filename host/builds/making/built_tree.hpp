// A finished build of one revision: a copy of its sources and its shared objects, laid out as they
// were in the workspace.
#pragma once

#include "builds/making/workspace.hpp"

namespace benchdock::host {

struct BuiltTree {
  Path folder;
  Path workspace;
  /// These three are paths from `folder`.
  std::vector<Path> plugins;
  std::vector<Path> libraries;
  std::vector<Path> executables;     // those that have benchmarks, or that the user names
  std::vector<std::string> hints;    // what might make a CMake project build its benchmarks
  std::vector<std::string> missing;  // the recipe's targets and outputs that this revision lacks
};

/// Copies the workspace to `tree.folder`, but for objects, other executables and the build system's
/// own files. The tree's `plugins` and `executables` must be set, and its `libraries` are filled
/// in.
void save_built_tree(BuiltTree& tree, Workspace const& workspace, Snapshot const& snapshot);

BuiltTree read_built_tree(Path const& folder);

}  // namespace benchdock::host
