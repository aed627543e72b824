// Finds each side's own copies of the shared libraries that its plugins need.
//
// A build tree's plugin names its libraries' folders by absolute paths. In a copy of the tree those
// still lead to the original, so the two sides would run the same library.
#pragma once

#include "builds/layouts/layout_store.hpp"
#include "sides/side.hpp"

namespace benchdock::host {

/// Sets each side's `libraries`, from its plugins and programs. `library_path` has the folders of
/// the workers' LD_LIBRARY_PATH. Where sides would share one library, a plugin that was linked with
/// another build of it gets that build from its bundle: this is the case after
/// `cp suite.so old.so` and a rebuild.
void find_own_libraries(std::vector<Side>& sides, std::vector<Path> const& library_path,
                        LayoutStore& store);

}  // namespace benchdock::host
