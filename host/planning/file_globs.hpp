// Finds the files for a value such as {glob: data/*.txt}.
#pragma once

#include "model/value_files.hpp"
#include "support/node.hpp"

namespace benchdock::host {

/// Returns whether a map among a parameter's values is a glob, and not a range.
bool is_file_glob(Node const& node);

/// Returns the files that match, each under its path from the glob's fixed part. Throws a
/// Diagnostic if there is none.
ValueFiles files_matching(Node const& map, Diagnostics& diagnostics);

}  // namespace benchdock::host
