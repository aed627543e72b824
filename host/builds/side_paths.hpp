// Turns the sides that the user names into files on disk.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// One side of a comparison: a plugin file, a folder of plugins, or a results file.
struct SidePath {
  std::string label;
  Path path;
};

/// Parses words of the form [LABEL=]PATH into sides with distinct labels. Throws InputError if a
/// path does not exist or a label is given twice.
std::vector<SidePath> read_sides(std::vector<std::string> const& words);

}  // namespace benchdock::host
