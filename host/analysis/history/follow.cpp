// The errors of the links between neighbours add up, so long links tie the chain down. They form a
// skip list: a commit that changed something has a rank, which its id decides, and one in four has
// a rank above 0. That one is tied to the last commit of a higher rank. So every commit is a few
// links from the first, and any two jobs choose the same ties, wherever their ranges begin.
#include "analysis/history/follow.hpp"

#include <bit>

#include "analysis/history/drifts.hpp"
#include "analysis/history/line.hpp"
#include "analysis/history/links.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

int rank_of(Revision const& commit) {
  return std::countl_zero(Digest().add(commit.commit).add("rank").value()) / 2;
}

/// A noisy instance often leans past the threshold by chance, so its interval must leave out 1 too.
bool is_suspect(Probe const& probe) {
  return has_changed(probe) || (leans_past_threshold(probe) && probe.ratio &&
                                (probe.ratio->low > 1 || probe.ratio->high < 1));
}

/// What the walk along the chain remembers of an instance.
struct Track {
  std::optional<std::size_t> last_good;
  std::optional<Observation> failure;  // with which it has last begun to fail, if it is not mended
  std::vector<std::size_t> measured;   // the earlier commit of each link that gave it a ratio
  std::string complaint;               // the message of its last failure
};

class Follower {
 public:
  Follower(Chain& chain, MeasureLink measure, Results& results)
      : chain_(chain), measure_(std::move(measure)), results_(results) {}

  void walk() {
    for (auto const& pair : chain_.neighbours()) {
      auto const probes = chain_.probes(pair, Attempt::search);
      bool is_measured = false;
      for (auto const& probe : probes) {
        if (probe.metric != time_name || !probe.ratio) continue;
        tracks_[probe.id].measured.push_back(pair.from);
        is_measured = true;
      }
      bridge_gaps(pair, probes);
      look_for_steps(pair, probes);
      if (is_measured) tie(pair.to);
    }
    std::map<CommitPair, Probes> failures;
    for (auto const& [id, track] : tracks_) {
      if (!track.last_good && !track.complaint.empty())
        results_.warnings.push_back(id +
                                    " has no curve, as it works at no commit: " + track.complaint);
      if (track.failure) failures[track.failure->pair].push_back(track.failure->probe);
    }
    for (auto const& [pair, probes] : failures) findings_in(time_name).confirm_steps(pair, probes);
  }

  /// Measures what is needed to explain the drifts. The curves change with that, so it is only
  /// report_slides that records them.
  void examine_drifts() {
    for (auto const& [change, culprit] : all_drifts(courses_of(chain_))) {
      auto& findings = findings_in(change.probe.metric);
      if (!culprit) {
        findings.confirm(change.pair, {change.probe});
      } else if (recall(change.probe.metric, *culprit, {change.probe.id}, Attempt::confirmation)
                     .empty()) {
        findings.confirm_steps(
            *culprit, recall(change.probe.metric, *culprit, {change.probe.id}, Attempt::search));
      }
    }
  }

  void report_slides(std::vector<Course> const& courses) {
    measure_ = nullptr;
    for (auto const& [change, culprit] : all_drifts(courses)) {
      if (!culprit) findings_in(change.probe.metric).confirm_slide(change);
    }
    for (auto& [metric, findings] : findings_) findings.report_doubts();
  }

 private:
  MetricFindings& findings_in(std::string const& metric) {
    auto const compare = [this, metric](CommitPair pair, auto const& ids, Attempt attempt) {
      ensure(pair, ids, attempt);
      return recall(metric, pair, ids, attempt);
    };
    return findings_.try_emplace(metric, chain_.commits(), compare, results_).first->second;
  }

  void ensure(CommitPair pair, std::vector<std::string> const& ids, Attempt attempt) {
    if (!measure_) return;
    std::set<std::string> lacking(ids.begin(), ids.end());
    for (auto const& probe : chain_.probes(pair, attempt)) lacking.erase(probe.id);
    std::set<std::string> as_named;
    for (auto const& id : lacking) as_named.insert(chain_.id_at(pair.to, id));
    if (auto link = as_named.empty() ? std::nullopt : measure_(pair, attempt, as_named))
      chain_.add(std::move(*link));
  }

  Probes recall(std::string const& metric, CommitPair pair, std::vector<std::string> const& ids,
                Attempt attempt) const {
    std::map<std::string, Probe> found;
    std::set const wanted(ids.begin(), ids.end());
    for (auto const& probe : chain_.probes(pair, attempt)) {
      if (!wanted.contains(probe.id)) continue;
      if (probe.metric == metric) found[probe.id] = probe;
      if (probe.metric == time_name) found.try_emplace(probe.id, probe_without(metric, probe));
    }
    Probes probes;
    for (auto& [id, probe] : found) probes.push_back(std::move(probe));
    return probes;
  }

  /// Compares across the commits at which an instance failed or was absent, once it works again.
  void bridge_gaps(CommitPair pair, Probes const& probes) {
    std::map<CommitPair, std::vector<std::string>> gaps;
    for (auto const& probe : probes) {
      if (probe.metric != time_name) continue;
      auto& track = tracks_[probe.id];
      auto const pass = [&](std::size_t good) {
        bool const is_linked = good == pair.to && is_compared(probe);
        if (track.last_good && *track.last_good < good && !is_linked)
          gaps[{*track.last_good, good}].push_back(probe.id);
        track.last_good = good;
        track.failure.reset();
      };
      if (probe.before == Health::ok) pass(pair.from);
      if (probe.after == Health::ok) pass(pair.to);
      if (fails(probe.after)) track.complaint = first_line(probe.message);
      if (began_to_fail(probe)) track.failure = {pair, probe};
    }
    for (auto const& [gap, ids] : gaps) {
      if (std::ranges::binary_search(chain_.neighbours(), gap)) {
        // The instance has failed in one link only, so that link is made again.
        findings_in(time_name).confirm_steps(gap, recall(time_name, gap, ids, Attempt::search));
        continue;
      }
      ensure(gap, ids, Attempt::search);
      auto across = chain_.probes(gap, Attempt::search);
      std::erase_if(across, [&](Probe const& one) { return std::ranges::count(ids, one.id) == 0; });
      look_for_steps(gap, across);
    }
  }

  void look_for_steps(CommitPair pair, Probes const& probes) {
    // Whatever was once measured again is judged by that, whether or not it stood out at first.
    std::set<std::pair<std::string, std::string>> confirmed;
    for (auto const& probe : chain_.probes(pair, Attempt::confirmation)) {
      if (has_changed(probe)) confirmed.emplace(probe.id, probe.metric);
    }
    std::map<std::string, Probes> suspects;
    std::vector<std::string> ids;
    for (auto const& probe : probes) {
      if (!is_compared(probe) ||
          !(is_suspect(probe) || confirmed.contains({probe.id, probe.metric})))
        continue;
      suspects[probe.metric].push_back(probe);
      ids.push_back(probe.id);
    }
    if (!ids.empty()) ensure(pair, ids, Attempt::confirmation);
    for (auto const& [metric, own] : suspects) findings_in(metric).confirm_steps(pair, own);
  }

  void tie(std::size_t commit) {
    auto const rank = rank_of(chain_.commits()[commit]);
    while (!anchors_.empty() && rank_of(chain_.commits()[anchors_.back()]) <= rank)
      anchors_.pop_back();
    bool const has_anchor = !anchors_.empty();
    auto const from = has_anchor ? anchors_.back() : chain_.neighbours().front().from;
    anchors_.push_back(commit);
    // A range whose start moves on must not have its first ties made again each time.
    if (rank == 0 || (!has_anchor && chain_.has_long_link_to(commit))) return;
    std::vector<std::string> ids;
    for (auto const& [id, track] : tracks_) {
      auto const& links = track.measured;
      constexpr std::ptrdiff_t min_links = 3;
      if (track.last_good == commit &&
          links.end() - std::ranges::lower_bound(links, from) >= min_links)
        ids.push_back(id);
    }
    if (!ids.empty()) ensure({from, commit}, ids, Attempt::search);
  }

  std::vector<Drift> all_drifts(std::vector<Course> const& courses) const {
    using Pairs = std::map<std::pair<std::string, std::string>, std::vector<CommitPair>>;
    Pairs steps;
    for (auto const& [metric, findings] : findings_) {
      for (auto const& step : findings.steps()) steps[{step.probe.id, metric}].push_back(step.pair);
    }
    Pairs tried;
    for (auto const& [pair, links] : chain_.links()) {
      for (auto const& probe : chain_.probes(pair, Attempt::confirmation))
        tried[{probe.id, probe.metric}].push_back(pair);
    }
    std::vector<Drift> drifts;
    for (auto const& course : courses) {
      std::pair const key{course.latest.id, course.latest.metric};
      std::ranges::move(find_drifts(course, steps[key], tried[key]), std::back_inserter(drifts));
    }
    return drifts;
  }

  Chain& chain_;
  MeasureLink measure_;
  Results& results_;
  std::map<std::string, MetricFindings> findings_;  // by metric
  std::map<std::string, Track> tracks_;
  std::vector<std::size_t> anchors_;  // the commits so far that no later one outranks
};

Timeline timeline_of(Chain const& chain) {
  Timeline timeline{.commits = chain.commits()};
  std::set<std::size_t> joined;
  for (auto const& pair : chain.neighbours()) joined.insert({pair.from, pair.to});
  for (std::size_t i = 0; i < timeline.commits.size(); ++i) {
    timeline.commits[i].label = short_commit(timeline.commits[i].commit);
    if (!joined.empty() && !joined.contains(i))
      timeline.skipped.push_back(timeline.commits[i].commit);
  }
  std::set<std::size_t> linked;
  for (auto const& [pair, links] : chain.links()) {
    linked.insert(pair.to);
    for (auto const& link : links) {
      if (!link.probes.empty() || !link.unchanged.empty())
        ++find_or_add(timeline.processors, link.cpu);
    }
  }
  timeline.gaps = std::ranges::count_if(chain.neighbours(),
                                        [&](CommitPair pair) { return !linked.contains(pair.to); });
  return timeline;
}

}  // namespace

void follow_chain(Chain& chain, MeasureLink measure, Results& results) {
  Follower follower(chain, std::move(measure), results);
  follower.walk();
  // What the first look measures may move a drift, or split it at a step.
  for (int looks = 0; looks < 2; ++looks) follower.examine_drifts();
  auto const courses = courses_of(chain);
  follower.report_slides(courses);
  results.history = curves_of(courses, chain.commits());
  results.timeline = timeline_of(chain);

  std::map<std::string_view, std::size_t> places;
  for (auto const& commit : chain.commits()) places.emplace(commit.commit, places.size());
  std::ranges::stable_sort(results.steps, {},
                           [&](Step const& step) { return places[step.commit]; });
}

Results history_of(std::vector<Link> links) {
  auto const latest = std::ranges::max(links, {}, &Link::age);
  Results results{.complete = true, .mode = Mode::compare, .context = {.date = latest.date}};
  if (auto const warning = keep_links_under(latest.conditions, links))
    results.warnings.push_back(*warning);
  auto commits = line_of(links);
  drop_refuted_failures(links);
  // Links that lead in a circle give no line.
  if (commits.empty()) commits = {latest.from, latest.to};
  auto const skipped = skipped_by(links);
  auto const all = links.size();
  Chain chain(std::move(commits), std::move(links), skipped, [](auto const&) { return true; });
  std::size_t used = 0;
  for (auto const& [pair, own] : chain.links()) used += own.size();
  if (used < all)
    results.warnings.push_back("left out: " + count_of(all - used, "link") +
                               " off the latest line of commits, as after a history was rewritten");
  follow_chain(chain, nullptr, results);
  return results;
}

std::optional<Results> history_of_runs(std::span<Results const> runs) {
  std::vector<Link> links;
  std::set<std::string> commits;
  std::set<std::pair<std::string, std::string>> pairs;
  for (auto const& run : runs) {
    for (auto& link : links_of(run)) {
      commits.insert({link.from.commit, link.to.commit});
      pairs.emplace(link.from.commit, link.to.commit);
      links.push_back(std::move(link));
    }
  }
  if (commits.size() < 3 || commits.size() == 2 * pairs.size()) return std::nullopt;
  // The sides of one run keep the order in which they were given.
  for (auto& link : links) {
    if (runs.size() == 1) link.from.date = link.to.date = "";
  }
  return history_of(std::move(links));
}

}  // namespace benchdock::host
