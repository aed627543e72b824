// The links along one line of commits. In it, an instance has the last id that it ever had.
#pragma once

#include <map>
#include <set>

#include "analysis/history/findings.hpp"

namespace benchdock::host {

/// Returns the commits that the links have stepped over, unless one of them has measured it since.
std::set<std::string> skipped_by(std::vector<Link> const& links);

class Chain {
 public:
  using IdTest = std::function<bool(std::string const&)>;

  /// Links that lead off the line are ignored, and so are the instances that are not wanted.
  Chain(std::vector<Revision> commits, std::vector<Link> links,
        std::set<std::string> const& skipped, IdTest is_wanted);

  void add(Link link);

  std::vector<Revision> const& commits() const { return commits_; }
  std::map<CommitPair, std::vector<Link>> const& links() const { return links_; }

  /// Returns each commit that was not skipped, with the one before it.
  std::vector<CommitPair> const& neighbours() const { return neighbours_; }

  /// Returns one probe for each metric of each instance that those links have.
  Probes probes(CommitPair pair, Attempt attempt) const;

  /// Returns whether a link that is not whole ends at the commit, wherever it begins.
  bool has_long_link_to(std::size_t commit) const {
    return ends_of_long_links_.contains(commits_[commit].commit);
  }

  /// Returns the id that an instance had at a commit.
  std::string id_at(std::size_t commit, std::string const& last_id) const;

 private:
  using LastIds = std::map<std::string, std::string>;

  std::optional<CommitPair> pair_of(Link const& link) const;
  void follow_renames(std::vector<Link> const& links);
  LastIds const& last_ids_at(std::size_t commit) const;

  std::vector<Revision> commits_;
  IdTest is_wanted_;
  std::map<std::string, std::size_t> indices_;
  std::vector<CommitPair> neighbours_;
  std::map<CommitPair, std::vector<Link>> links_;
  std::set<std::string> ends_of_long_links_;
  /// Each item has the ids that change later, and holds for the commits up to its key.
  std::map<std::size_t, LastIds> last_ids_;
};

}  // namespace benchdock::host
