// Writes a snapshot out as a working tree of its own.
#pragma once

#include "builds/git/snapshots.hpp"

namespace benchdock::host {

/// Fills `folder`, which must be new. The project and each of its submodules get a .git with their
/// commit and their tags, which borrows the objects of the user's. Throws InputError.
void check_out(Snapshot const& snapshot, Path const& folder);

}  // namespace benchdock::host
