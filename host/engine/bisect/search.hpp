// Searches a line of commits for the steps of each instance. It only decides what to compare.
#pragma once

#include <functional>

#include "model/results.hpp"

namespace benchdock::host {

/// Two commits, by their indices in the line.
struct CommitPair {
  std::size_t from = 0;
  std::size_t to = 0;

  bool contains(CommitPair const& other) const { return from <= other.from && other.to <= to; }
};

/// Compares instances between two commits, and returns a probe for each, in the same order. Returns
/// nothing if a commit does not build or load.
using CompareCommits = std::function<std::optional<std::vector<Probe>>(
    CommitPair, std::vector<std::string> const& ids, Attempt)>;

/// `ends` compares the first of the commits with the last, in one metric. Steps
/// are added to `results` as they are confirmed, so those found so far remain if `compare` throws.
/// Slides and warnings come at the end.
void search_commits(std::vector<Revision> const& commits, std::vector<Probe> ends,
                    CompareCommits const& compare, Results& results);

}  // namespace benchdock::host
