// Builds and compares two commits of a line, for a bisection or a history.
#pragma once

#include "engine/planned_run.hpp"

namespace benchdock::host {

/// Reads the words as revisions, even if files have the same names. Throws InputError.
std::vector<SideSpec> read_revision_specs(std::vector<std::string> words);

/// Returns the commits from the first side to the last, along first parents. Throws InputError.
std::vector<Revision> read_line(std::vector<SideSpec> const& ends);

SideSpec side_for(Revision const& commit);

struct CommitComparison {
  Revision from;
  Revision to;
  std::size_t commits = 1;  // how far the two are apart
  Attempt attempt = Attempt::search;
  /// Returns whether a group is to be measured, and may adjust it.
  std::function<bool(Group&)> takes;
  std::optional<LinkRecord> link;
};

/// Returns nothing if neither commit has anything that is selected. Throws InputError if one does
/// not build or load.
std::optional<Results> compare_commits(CommitComparison const& comparison, RunRequest request,
                                       SideResolver& resolver, Services const& services);

/// Returns the notice that a commit is stepped over for this error.
std::string notice_of_skipping(Revision const& commit, InputError const& error);

}  // namespace benchdock::host
