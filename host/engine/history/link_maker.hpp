// Measures the links of a history, and puts them in its store.
#pragma once

#include "analysis/history/findings.hpp"
#include "engine/commit_comparison.hpp"

namespace benchdock::host {

/// Once it is stopped, or cannot go on, it makes no more links, so that what there is can still be
/// reported.
class LinkMaker {
 public:
  /// Each link's record starts as a copy of `usual`.
  LinkMaker(RunRequest request, Selection selection, Path store, LinkRecord usual,
            Services services);

  /// Compares each commit with the one before it, unless `links` covers that. It adds the new
  /// links, and the commits that it has to step over. Before it measures anything, it throws
  /// InputError if the request does not fit `latest`.
  void link_neighbours(std::span<Revision const> commits, Revision const& latest,
                       std::vector<Link>& links, std::set<std::string>& skipped);

  /// Does what MeasureLink describes.
  std::optional<Link> link(std::vector<Revision> const& commits, CommitPair pair, Attempt attempt,
                           std::set<std::string> const& ids);

  bool has_ended() const { return has_ended_; }
  std::vector<std::string> const& errors() const { return errors_; }

  /// Returns why the last commit that was stepped over could not be used.
  std::string const& last_obstacle() const { return last_obstacle_; }

 private:
  SideResolver new_resolver() const;
  void load(Revision const& commit, bool is_latest);
  void require_fit(Revision const& latest);
  bool is_usable(Revision const& commit);
  std::optional<Link> make(CommitComparison const& comparison);
  void step_over(Revision const& commit, InputError const& error, std::set<std::string>& skipped);

  RunRequest request_;
  Selection selection_;
  Path store_;
  LinkRecord usual_;
  Services services_;
  bool has_ended_ = false;
  std::vector<std::string> errors_;
  std::string last_obstacle_;
};

}  // namespace benchdock::host
