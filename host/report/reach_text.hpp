// Puts into words what the changes of a comparison have reached, and what they have not.
#pragma once

#include <set>

#include "model/results.hpp"

namespace benchdock::host {

/// An unchanged instance keeps its row if it has a caveat, or if the size of its files has changed.
inline bool is_folded(Comparison const& comparison) {
  return comparison.worst_verdict() == Verdict::unchanged && comparison.caveats.empty();
}

/// Returns the baselines' ids of the instances that are unchanged on every side. A report folds
/// them into unchanged_line.
std::set<std::string> unchanged_instances(Results const& run);

/// Each of these is empty if there is nothing to say, and names only the first few changes.
std::string unchanged_line(Results const& run);
std::string not_benchmarked_line(Results const& run);
std::string reached_by_line(std::vector<Change> const& changes);

std::size_t count_not_benchmarked(Results const& run);

}  // namespace benchdock::host
