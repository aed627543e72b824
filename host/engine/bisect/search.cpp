// A range in which an instance changes is cut in two, and both parts are compared, so every step is
// found. All instances share each cut, and so each build.
#include "engine/bisect/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/units.hpp"

namespace benchdock::host {
namespace {

using Probes = std::vector<Probe>;

/// A slowdown and a later speed-up may cancel, so the line is cut into quarters even if its ends
/// agree.
constexpr int forced_depth = 2;

/// A change from zero has no ratio.
double change_of(Probe const& probe) {
  return probe.ratio ? std::abs(std::log(probe.ratio->estimate)) : INFINITY;
}

bool has_changed(Probe const& probe) { return is_change(probe.verdict); }

bool is_compared(Probe const& probe) {
  return probe.ratio || probe.verdict == Verdict::unchanged ||
         (probe.values.baseline && probe.values.candidate);
}

bool fails(Health health) { return health == Health::wrong || health == Health::broken; }

bool began_to_fail(Probe const& probe) { return probe.before == Health::ok && fails(probe.after); }

bool leans_past_threshold(Probe const& probe) {
  return has_changed(probe) || (probe.verdict == Verdict::unsure && probe.ratio &&
                                std::abs(probe.ratio->estimate - 1) > probe.threshold);
}

/// Returns the largest change that the probe leaves possible.
double reach_of(Probe const& probe) {
  return std::max(probe.ratio->high - 1, 1 - probe.ratio->low);
}

bool could_hide_a_step(Probe const& probe) {
  return probe.verdict == Verdict::unsure && probe.ratio &&
         (leans_past_threshold(probe) || reach_of(probe) > 2 * probe.threshold);
}

/// An instance that works at only one end may have steps in the part where it works.
bool needs_cutting(Probe const& probe) {
  return (probe.before == Health::ok) != (probe.after == Health::ok) || leans_past_threshold(probe);
}

std::vector<std::string> ids_of(Probes const& probes) {
  std::vector<std::string> ids(probes.size());
  std::ranges::transform(probes, ids.begin(), &Probe::id);
  return ids;
}

/// Removes the probes that pass the test, and returns them.
template <class Test>
Probes take_if(Probes& probes, Test const& test) {
  Probes taken;
  std::ranges::copy_if(probes, std::back_inserter(taken), test);
  std::erase_if(probes, test);
  return taken;
}

struct Observation {
  CommitPair pair;
  Probe probe;
};

class CommitSearch {
 public:
  CommitSearch(std::vector<Revision> const& commits, CompareCommits const& compare,
               Results& results)
      : commits_(commits), compare_(compare), results_(results) {}

  /// A range that fails at both ends may work in between. It is cut once more if `follows_change`,
  /// which says that it is part of a range with one good end.
  void explore(CommitPair pair, Probes probes, int depth, bool follows_change = false) {
    settle(pair, probes, Attempt::longer_search);
    for (auto const& probe : probes) {
      note_health(pair, probe);
      if (has_changed(probe)) changes_.push_back({pair, probe});
      if (could_hide_a_step(probe) && !needs_cutting(probe)) doubts_.push_back({pair, probe});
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
    confirm_steps(pair, take_if(probes, [](Probe const& probe) {
                    return leans_past_threshold(probe) || began_to_fail(probe);
                  }));
  }

  /// Compares across each run of commits at which an instance failed, and after which it was
  /// mended. That failure is no step.
  void bridge_failures() {
    for (auto const& [id, good] : std::map(good_commits_)) {
      for (auto next = std::next(good.begin()); next != good.end(); ++next) {
        CommitPair const gap{*std::prev(next), *next};
        if (std::ranges::none_of(compared_[id],
                                 [&](CommitPair pair) { return pair.contains(gap); }))
          explore(gap, compare_built(gap, {id}, Attempt::search), forced_depth);
      }
    }
    for (auto i = steps_.size(); i-- > 0;) {
      auto const& [pair, probe] = steps_[i];
      if (!began_to_fail(probe) || *good_commits_.at(probe.id).rbegin() < pair.to) continue;
      steps_.erase(steps_.begin() + i);
      results_.steps.erase(results_.steps.end() - (steps_.size() + 1 - i));
    }
  }

  /// A slide is a widest range that has changed, and in which no commit explains the change.
  void report_slides() {
    for (auto const& change : changes_) {
      auto const& [pair, probe] = change;
      auto const explains_it = [&](Observation const& doubt) {
        return lies_in(doubt, change) && !next_cut(doubt.pair, skipped_) &&
               change_of(doubt.probe) > change_of(change.probe) / 2;
      };
      if (!next_cut(pair, skipped_) ||
          std::ranges::any_of(steps_, [&](auto const& step) { return lies_in(step, change); }) ||
          std::ranges::any_of(slides_, [&](auto const& slide) { return lies_in(change, slide); }) ||
          std::ranges::any_of(doubts_, explains_it)) {
        continue;
      }
      auto const again = confirm(pair, {probe}).front();
      if (again.verdict != probe.verdict || !again.ratio) continue;
      slides_.push_back(change);
      results_.slides.push_back({probe.id, probe.from, probe.to,
                                 static_cast<std::int64_t>(pair.to - pair.from), *again.ratio,
                                 again.verdict, probe.metric});
    }
  }

  void report_doubts() {
    for (auto const& doubt : doubts_) {
      if (std::ranges::any_of(slides_, [&](auto const& slide) { return lies_in(doubt, slide); }))
        continue;
      auto const& probe = doubt.probe;
      results_.warnings.push_back(fmt::format(
          "{} is unsure from {} to {}, where it may change by up to {}; a longer time "
          "may settle it",
          probe.metric == time_name ? probe.id : "the " + probe.metric + " of " + probe.id,
          short_commit(probe.from), short_commit(probe.to), format_percent(reach_of(probe))));
    }
  }

 private:
  static bool lies_in(Observation const& inner, Observation const& outer) {
    return inner.probe.id == outer.probe.id && outer.pair.contains(inner.pair);
  }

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
    explore({middle, pair.to}, compare_built({middle, pair.to}, usable, Attempt::search), depth + 1,
            has_change);
  }

  Probes compare_built(CommitPair pair, std::vector<std::string> const& ids,
                       Attempt attempt) const {
    if (ids.empty()) return {};
    if (auto probes = compare_(pair, ids, attempt)) return std::move(*probes);
    throw std::runtime_error(fmt::format(
        "{} or {} has worked before, and now fails to build or load",
        short_commit(commits_[pair.from].commit), short_commit(commits_[pair.to].commit)));
  }

  /// Compares again, with more time, those that are in doubt.
  void settle(CommitPair pair, Probes& probes, Attempt attempt) const {
    auto const unsure = ids_of(take_if(probes, could_hide_a_step));
    std::ranges::move(compare_built(pair, unsure, attempt), std::back_inserter(probes));
  }

  /// The search picked this pair for its result, so only fresh rounds can confirm that.
  Probes confirm(CommitPair pair, Probes const& suspects) const {
    auto probes = compare_built(pair, ids_of(suspects), Attempt::confirmation);
    settle(pair, probes, Attempt::longer_confirmation);
    return probes;
  }

  void confirm_steps(CommitPair pair, Probes const& suspects) {
    for (auto const& probe : confirm(pair, suspects)) {
      if (could_hide_a_step(probe)) doubts_.push_back({pair, probe});
      if (!has_changed(probe) && !began_to_fail(probe)) continue;
      note_health(pair, probe);
      steps_.push_back({pair, probe});
      auto& step = results_.steps.emplace_back(Step{.id = probe.id,
                                                    .commit = probe.to,
                                                    .subject = commits_[pair.to].subject,
                                                    .ratio = probe.ratio,
                                                    .verdict = probe.verdict,
                                                    .message = probe.message,
                                                    .causes = probe.causes,
                                                    .reached_by = probe.reached_by,
                                                    .metric = probe.metric,
                                                    .values = probe.values});
      for (auto i = pair.from + 1; i <= pair.to && pair.to - pair.from > 1; ++i)
        step.commits.push_back(commits_[i].commit);
    }
  }

  std::vector<Revision> const& commits_;
  CompareCommits const& compare_;
  Results& results_;
  std::set<std::size_t> built_;
  std::set<std::size_t> skipped_;
  // For each instance: the commits at which it works, and the pairs that gave it a ratio.
  std::map<std::string, std::set<std::size_t>> good_commits_;
  std::map<std::string, std::vector<CommitPair>> compared_;
  std::vector<Observation> changes_;  // a range comes before the ranges within it
  std::vector<Observation> steps_;
  std::vector<Observation> slides_;
  std::vector<Observation> doubts_;
};

}  // namespace

void search_commits(std::vector<Revision> const& commits, std::vector<Probe> ends,
                    CompareCommits const& compare, Results& results) {
  CommitSearch search(commits, compare, results);
  search.explore({0, commits.size() - 1}, std::move(ends), 0);
  search.bridge_failures();
  search.report_slides();
  search.report_doubts();
}

}  // namespace benchdock::host
