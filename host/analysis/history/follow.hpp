// Follows a chain whose neighbours have been compared. It decides what else to compare, and gives
// the steps, the slides and the curves.
#pragma once

#include <span>

#include "analysis/history/chain.hpp"

namespace benchdock::host {

/// Compares the instances that have these ids at the later commit. Returns nothing if it cannot.
using MeasureLink =
    std::function<std::optional<Link>(CommitPair, Attempt, std::set<std::string> const& ids)>;

/// Sets the `timeline`, `history`, `steps` and `slides` of the results, and adds warnings. It asks
/// for no link that the chain has.
void follow_chain(Chain& chain, MeasureLink measure, Results& results);

/// Returns the history that the links tell by themselves, under the conditions of the latest. There
/// must be at least one.
Results history_of(std::vector<Link> links);

/// Returns the history of ordinary comparisons, if they share some of their commits.
std::optional<Results> history_of_runs(std::span<Results const> runs);

}  // namespace benchdock::host
