// A range in which an instance changes is cut in two, and both parts are compared, so every step is
// found. All instances share each cut, and so each build.
#include "engine/bisect/search.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace benchdock::host {
namespace {

/// A slowdown and a later speed-up may cancel, so the line is cut into quarters even if its ends
/// agree.
constexpr int forced_depth = 2;

/// An instance that works at only one end may have steps in the part where it works.
bool needs_cutting(Probe const& probe) {
  return (probe.before == Health::ok) != (probe.after == Health::ok) || leans_past_threshold(probe);
}

class CommitSearch {
 public:
  CommitSearch(std::vector<Revision> const& commits, CompareCommits const& compare,
               Results& results)
      : compare_(compare), findings_(commits, compare, results) {}

  /// A range that fails at both ends may work in between. It is cut once more if `follows_change`,
  /// which says that it is part of a range with one good end.
  void explore(CommitPair pair, Probes probes, int depth, bool follows_change = false) {
    findings_.settle(pair, probes, Attempt::longer_search);
    for (auto const& probe : probes) {
      note_health(pair, probe);
      if (has_changed(probe)) changes_.push_back({pair, probe});
      if (could_hide_a_step(probe) && !needs_cutting(probe)) findings_.add_doubt({pair, probe});
    }
    std::set<std::size_t> tried;
    while (true) {
      // A cut that is only a precaution is not worth many builds.
      std::erase_if(probes, [&](Probe const& probe) {
        bool const is_forced = depth < forced_depth ? is_compared(probe) || fails(probe.after)
                                                    : follows_change && fails(probe.after);
        return !needs_cutting(probe) && (!is_forced || tried.size() >= 4);
      });
      auto const middle = next_cut(pair, tried);
      if (probes.empty() || !middle) break;
      tried.insert(*middle);
      cut(pair, *middle, probes, depth);
    }
    auto const suspects = take_if(probes, [](Probe const& probe) {
      return leans_past_threshold(probe) || began_to_fail(probe);
    });
    for (auto const& step : findings_.confirm_steps(pair, suspects)) note_health(pair, step);
  }

  /// Compares across each run of commits at which an instance failed, and after which it was
  /// mended. That failure is no step.
  void bridge_failures() {
    for (auto const& [id, good] : std::map(good_commits_)) {
      for (auto next = std::next(good.begin()); next != good.end(); ++next) {
        CommitPair const gap{*std::prev(next), *next};
        if (std::ranges::none_of(compared_[id],
                                 [&](CommitPair pair) { return pair.contains(gap); }))
          explore(gap, findings_.compare(gap, {id}, Attempt::search), forced_depth);
      }
    }
    findings_.withdraw_steps([&](Observation const& step) {
      return began_to_fail(step.probe) && *good_commits_.at(step.probe.id).rbegin() >= step.pair.to;
    });
  }

  /// A slide is a widest range that has changed, and in which no commit explains the change.
  void report_slides() {
    for (auto const& change : changes_) {
      auto const is_within = [&](Observation const& inner) { return inner.lies_in(change); };
      auto const is_around = [&](Observation const& outer) { return change.lies_in(outer); };
      auto const explains_it = [&](Observation const& doubt) {
        return is_within(doubt) && !next_cut(doubt.pair, skipped_) &&
               change_of(doubt.probe) > change_of(change.probe) / 2;
      };
      if (next_cut(change.pair, skipped_) && std::ranges::none_of(findings_.steps(), is_within) &&
          std::ranges::none_of(findings_.slides(), is_around) &&
          std::ranges::none_of(findings_.doubts(), explains_it))
        findings_.confirm_slide(change);
    }
    findings_.report_doubts();
  }

 private:
  void note_health(CommitPair pair, Probe const& probe) {
    if (probe.before == Health::ok) good_commits_[probe.id].insert(pair.from);
    if (probe.after == Health::ok) good_commits_[probe.id].insert(pair.to);
    if (is_compared(probe)) compared_[probe.id].push_back(pair);
  }

  /// Returns the commit to cut at: one that is built already, or else the middle of the longest run
  /// of untried ones.
  std::optional<std::size_t> next_cut(CommitPair pair, std::set<std::size_t> const& tried) const {
    CommitPair longest;
    for (auto start = pair.from, i = start + 1; i <= pair.to; ++i) {
      bool const is_open = i < pair.to && !tried.contains(i) && !skipped_.contains(i);
      if (is_open && built_.contains(i)) return i;
      if (is_open) continue;
      if (i - start > longest.to - longest.from) longest = {start, i};
      start = i;
    }
    if (longest.to - longest.from < 2) return std::nullopt;
    return (longest.from + longest.to) / 2;
  }

  /// Explores both sides of `middle`, and takes out of `probes` the instances that it could do that
  /// for.
  void cut(CommitPair pair, std::size_t middle, Probes& probes, int depth) {
    auto first = compare_({pair.from, middle}, ids_of(probes), Attempt::search);
    (first ? built_ : skipped_).insert(middle);
    if (!first) return;
    // A commit at which an instance fails in some new way tells nothing about it.
    std::map<std::string, Health> health;
    for (auto const& probe : *first) health[probe.id] = probe.after;
    auto const taken = take_if(probes, [&](Probe const& probe) {
      return health[probe.id] == Health::ok || health[probe.id] == probe.before ||
             health[probe.id] == probe.after;
    });
    if (taken.empty()) return;
    auto const usable = ids_of(taken);
    bool const has_change = std::ranges::any_of(taken, began_to_fail);
    std::erase_if(*first,
                  [&](Probe const& probe) { return std::ranges::count(usable, probe.id) == 0; });
    explore({pair.from, middle}, std::move(*first), depth + 1);
    explore({middle, pair.to}, findings_.compare({middle, pair.to}, usable, Attempt::search),
            depth + 1, has_change);
  }

  CompareCommits const& compare_;
  MetricFindings findings_;
  std::set<std::size_t> built_;
  std::set<std::size_t> skipped_;
  // For each instance: the commits at which it works, and the pairs that gave it a ratio.
  std::map<std::string, std::set<std::size_t>> good_commits_;
  std::map<std::string, std::vector<CommitPair>> compared_;
  std::vector<Observation> changes_;  // a range comes before the ranges within it
};

}  // namespace

void search_commits(std::vector<Revision> const& commits, std::vector<Probe> ends,
                    CompareCommits const& compare, Results& results) {
  CommitSearch search(commits, compare, results);
  search.explore({0, commits.size() - 1}, std::move(ends), 0);
  search.bridge_failures();
  search.report_slides();
}

}  // namespace benchdock::host
