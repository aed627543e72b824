// Measures the links of a history, and puts them in its store.
#pragma once

#include "analysis/history/findings.hpp"
#include "engine/commit_comparison.hpp"

namespace benchdock::host {

/// Once it is stopped, or cannot go on, it makes no more links, so that what there is can still be
/// reported.
class LinkMaker {
 public:
  /// Each link's record starts as a copy of `usual`, with the next serial.
  LinkMaker(RunRequest request, Selection selection, Path store, LinkRecord usual,
            Services services);

  /// Compares each commit with the one before it, unless `links` covers that, and adds the new
  /// links. Before it measures anything, it throws InputError if the manifest or a filter does not
  /// fit `latest`.
  void link_neighbours(std::span<Revision const> commits, Revision const& latest,
                       std::vector<Link>& links);

  /// Writes a link with no instances between the same commits, so that a report of the store takes
  /// this line of commits and these conditions for the latest.
  void leave_bookmark(Link const& last);

  /// Does what MeasureLink describes.
  std::optional<Link> link(std::vector<Revision> const& commits, CommitPair pair, Attempt attempt,
                           std::set<std::string> const& ids);

  bool has_ended() const { return has_ended_; }
  std::vector<std::string> const& errors() const { return errors_; }

  /// Returns the commits that are stepped over.
  std::set<std::string> const& skipped() const { return skipped_; }

  /// Returns why the first of those that it has tried could not be used.
  std::string const& first_obstacle() const { return first_obstacle_; }

 private:
  SideResolver new_resolver() const;
  void load(Revision const& commit, bool is_latest);
  void require_fit(Revision const& latest);
  bool is_usable(Revision const& commit);
  std::optional<Link> make(CommitComparison comparison);
  void step_over(Revision const& commit, InputError const& error);

  RunRequest request_;
  Selection selection_;
  Path store_;
  LinkRecord usual_;
  Services services_;
  bool has_ended_ = false;
  std::vector<std::string> errors_;
  bool has_checked_latest_ = false;
  std::set<std::string> skipped_;
  std::string first_obstacle_;
};

}  // namespace benchdock::host
