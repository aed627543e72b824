// Writes a C++17 header that maps a shape to its winner, and needs only the standard library.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// `origin` goes into the opening comment.
std::string winners_header(Results const& run, std::string const& name,
                           Named<std::string> const& origin);

}  // namespace benchdock::host
