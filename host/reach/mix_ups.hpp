// Finds in a trace that a side has used somebody else's file in place of its own.
#pragma once

#include "reach/side_pair.hpp"

namespace benchdock::host {

/// Returns a message if it has. `shared` has the files and folders that the user has named for
/// all the sides.
std::optional<std::string> find_wrong_file(SidePair& pair, std::size_t which, Trace const& trace,
                                           std::vector<Path> const& shared);

}  // namespace benchdock::host
