// Gives each instance what its manifest entries expect of it.
#pragma once

#include "planning/sweep.hpp"

namespace benchdock::host {

/// Adds the entry's `expect` to one member of the group. Where several entries set the same limit,
/// the strictest stays.
void add_expectations(Sweep const& sweep, Group& group, std::size_t member);

}  // namespace benchdock::host
