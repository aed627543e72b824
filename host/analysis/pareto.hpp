// Finds the variants that a trade-off between metrics leaves worth having.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Returns why the result can have no place in its trade-off, or an empty string.
std::string obstacle_to_tradeoff(Result const& result);

/// Sets `pareto` in each group that has a trade-off. A variant with no rank is not on the front,
/// and pushes no other off it.
void find_fronts(Results& run);

}  // namespace benchdock::host
