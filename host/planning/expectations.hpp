// Gives each instance what its manifest entries expect of it.
#pragma once

#include "model/results.hpp"
#include "planning/sweep.hpp"

namespace benchdock::host {

/// Adds the entry's `expect` to one member of the group. Where several entries set the same limit,
/// the strictest stays.
void add_expectations(Sweep const& sweep, Group& group, std::size_t member);

/// Adds the limits that are meant for this machine. It leaves the plan's digest as it is, so that
/// shards from different machines can be merged. Returns a warning if an instance has limits only
/// for other machines.
std::optional<std::string> settle_expectations(Plan& plan, Context const& machine);

}  // namespace benchdock::host
