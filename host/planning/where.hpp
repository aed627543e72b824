// Applies an entry's `where` to the sweeps of its cases.
#pragma once

#include "planning/sweep.hpp"

namespace benchdock::host {

/// Gives each sweep those expressions whose names are all parameters of its case. `sweeps` are all
/// those of one entry. An expression that has a mistake goes to `diagnostics`, and is left out.
void add_constraints(Entry const& entry, std::span<Sweep> sweeps, Diagnostics& diagnostics);

}  // namespace benchdock::host
