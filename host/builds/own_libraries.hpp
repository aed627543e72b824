// Finds each side's own copies of the shared libraries that its plugins need.
//
// A build tree's plugin names its libraries' folders by absolute paths. In a copy of the tree those
// still lead to the original, so the two sides would run the same library.
#pragma once

#include <map>

#include "builds/side_files.hpp"

namespace benchdock::host {

struct OwnLibraries {
  /// The folders that the side's workers must search first.
  std::vector<Path> folders;
  /// The side's copies of each library, by the name that its users ask for.
  std::multimap<std::string, Path> copies;
};

OwnLibraries find_own_libraries(std::vector<SideFiles> const& sides, std::size_t side,
                                std::vector<Path> const& plugins);

}  // namespace benchdock::host
