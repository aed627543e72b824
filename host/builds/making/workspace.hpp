// The one pair of folders in which every revision of a project is built. So each build is
// incremental, and no path that is compiled in can make two sides differ.
#pragma once

#include "builds/git/snapshots.hpp"

namespace benchdock::host {

struct Workspace {
  Path folder;

  Path source() const { return folder / "source"; }  // stands for the top of the repository
  Path build() const { return folder / "build"; }
  Path index() const { return folder / "index"; }
  Path wrappers() const { return folder / "bin"; }
};

/// Makes the workspace hold the snapshot, and removes whatever an earlier build has left that could
/// go stale. Throws InputError.
void switch_workspace(Workspace const& workspace, Snapshot const& snapshot, Snapshots& snapshots,
                      bool uses_cmake);

/// Returns the files under the workspace's two folders that are not part of the snapshot.
std::vector<Path> made_files(Workspace const& workspace, Snapshot const& snapshot);

}  // namespace benchdock::host
