// Ranks the variants of a case over all its groups.
#pragma once

#include "model/variants.hpp"

namespace benchdock::host {

/// Returns the rows of each case that has variants and several groups, best first. It is computed
/// from the results alone, so it also holds for a file that was resumed or merged.
std::vector<LeaderboardRow> leaderboard_of(Results const& run);

/// Sets what follows from all of a run's groups together. Call it whenever groups have been added.
void conclude_contests(Results& run);

}  // namespace benchdock::host
