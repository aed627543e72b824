// Finds each side's own copies of the shared libraries that its plugins need.
//
// A build tree's plugin names its libraries' folders by absolute paths. In a copy of the tree those
// still lead to the original, so the two sides would run the same library.
#pragma once

#include <map>

#include "builds/layouts/layout_store.hpp"
#include "builds/side_files.hpp"

namespace benchdock::host {

struct OwnLibraries {
  /// The folders that the side's workers must search first.
  std::vector<Path> folders;
  /// The side's copies of each library, by the name that its users ask for.
  std::multimap<std::string, Path> copies;
  /// The file that each library's name leads to, whether or not it is the side's own.
  std::map<std::string, Path> resolved;
};

/// `plugins` has the plugin files of each side, and `library_path` the folders of the workers'
/// LD_LIBRARY_PATH. Where sides would share one library, a plugin that was linked with another
/// build of it gets that build from its bundle: this is the case after `cp suite.so old.so` and a
/// rebuild.
std::vector<OwnLibraries> find_own_libraries(std::vector<SideFiles> const& sides,
                                             std::vector<std::vector<Path>> const& plugins,
                                             std::vector<Path> const& library_path,
                                             LayoutStore& store);

}  // namespace benchdock::host
