// Lets a selection that uses today's names reach the cases of a side that has their former ones.
#pragma once

#include "planning/selection.hpp"

namespace benchdock::host {

/// Expands the selection for each side, as `expand` does, and marks the instances whose cases have
/// other names on later sides. `diagnostics` has an item for each catalog.
std::vector<std::vector<Group>> expand_sides(Selection const& selection,
                                             std::span<Catalog> catalogs,
                                             std::span<Diagnostics> diagnostics,
                                             std::vector<std::string>& warnings);

}  // namespace benchdock::host
