// Puts the commits of some links in order, where there is no repository to ask.
#pragma once

#include "model/link.hpp"

namespace benchdock::host {

/// Returns the commits, the oldest first. Where a store has two branches, as after its history was
/// rewritten, only the one that was measured last is kept.
std::vector<Revision> line_of(std::vector<Link> const& links);

}  // namespace benchdock::host
