// Searches a line of commits for the steps of each instance. It only decides what to compare.
#pragma once

#include "analysis/history/findings.hpp"

namespace benchdock::host {

/// `ends` compares the first of the commits with the last, in one metric. Steps
/// are added to `results` as they are confirmed, so those found so far remain if `compare` throws.
/// Slides and warnings come at the end.
void search_commits(std::vector<Revision> const& commits, std::vector<Probe> ends,
                    CompareCommits const& compare, Results& results);

}  // namespace benchdock::host
