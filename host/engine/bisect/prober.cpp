// An instance goes by the id that it has at the last commit.
#include "engine/bisect/prober.hpp"

#include <algorithm>

#include "engine/commit_comparison.hpp"

namespace benchdock::host {

Prober::Prober(RunRequest request, SideResolver& resolver, std::vector<Revision> const& commits,
               Services services, Results& results, std::function<void()> save)
    : request_(std::move(request)),
      resolver_(resolver),
      commits_(commits),
      services_(std::move(services)),
      ends_(results),
      log_(results.bisection.value()),
      save_(std::move(save)) {
  request_.out.reset();
  ResultIndex const index(results);
  for (auto const& comparison : results.comparisons) {
    if (comparison.long_run_agrees) without_rare_costs_.insert(comparison.candidate);
    oldest_results_[comparison.candidate] = index.baseline(comparison);
    for (auto const& id : {comparison.baseline, comparison.candidate})
      known_ids_[id] = comparison.candidate;
  }
}

std::vector<Probe> Prober::probes_of(Results const& results, CommitPair pair,
                                     Attempt attempt) const {
  ResultIndex const index(results);
  std::vector<Probe> probes;
  for (auto const& comparison : results.comparisons) {
    auto const known = known_ids_.find(
        known_ids_.contains(comparison.candidate) ? comparison.candidate : comparison.baseline);
    if (known == known_ids_.end() || comparison.has(Caveat::same_files)) continue;
    // A command's output is judged against that of the oldest commit, not against its neighbour's.
    std::ranges::move(host::probes_of(comparison, index,
                                      {known->second, commits_[pair.from].commit,
                                       commits_[pair.to].commit, attempt},
                                      oldest_results_.at(known->second)),
                      std::back_inserter(probes));
  }
  return probes;
}

Named<std::vector<Probe>> Prober::ends() const {
  Named<std::vector<Probe>> by_metric;
  for (auto const& probe : probes_of(ends_, {0, commits_.size() - 1}, Attempt::search))
    find_or_add(by_metric, probe.metric).push_back(probe);
  return by_metric;
}

Probe const* Prober::recall(CommitPair pair, std::string const& id, Attempt attempt,
                            std::string const& metric) const {
  auto const found = std::ranges::find_if(log_.probes, [&](Probe const& probe) {
    return probe.attempt == attempt && probe.to == commits_[pair.to].commit &&
           probe.from == commits_[pair.from].commit && probe.id == id && probe.metric == metric;
  });
  return found != log_.probes.end() ? &*found : nullptr;
}

Results Prober::measure(CommitPair pair, std::set<std::string> const& ids, Attempt attempt) {
  auto const is_asked_for = [&](Instance const& member) {
    return known_ids_.contains(member.id) && ids.contains(known_ids_.at(member.id));
  };
  auto const takes = [&](Group& group) {
    // If no rare cost differs between the ends, short rounds can find the steps that explain them.
    auto const known = known_ids_.find(group.members.back().id);
    group.seeks_rare_costs = attempt >= Attempt::confirmation || known == known_ids_.end() ||
                             !without_rare_costs_.contains(known->second);
    return std::ranges::any_of(group.members, is_asked_for);
  };
  return compare_commits(
             {commits_[pair.from], commits_[pair.to], pair.to - pair.from, attempt, takes},
             request_, resolver_, services_)
      .value_or(Results{.complete = true});
}

std::optional<std::vector<Probe>> Prober::compare(std::string const& metric, CommitPair pair,
                                                  std::vector<std::string> const& ids,
                                                  Attempt attempt) {
  auto const& commit = commits_[pair.to].commit;
  if (std::ranges::count(log_.skipped, commit) > 0) return std::nullopt;
  std::set<std::string> unknown;
  std::ranges::copy_if(ids, std::inserter(unknown, unknown.end()),
                       [&](auto const& id) { return recall(pair, id, attempt) == nullptr; });
  if (!unknown.empty()) {
    bool const is_untried =
        pair.to + 1 < commits_.size() && std::ranges::count(log_.probes, commit, &Probe::to) == 0;
    Results measured;
    try {
      measured = measure(pair, unknown, attempt);
    } catch (InputError const& error) {
      if (!is_untried) throw;
      services_.observer.on_notice(notice_of_skipping(commits_[pair.to], error));
      log_.skipped.push_back(commit);
      save_();
      return std::nullopt;
    }
    std::ranges::move(probes_of(measured, pair, attempt), std::back_inserter(log_.probes));
    for (auto const& id : unknown) {
      // The instance is absent from both commits.
      if (measured.complete && recall(pair, id, attempt) == nullptr)
        log_.probes.push_back({id, commits_[pair.from].commit, commit, attempt});
    }
    save_();
    if (!measured.complete) throw Stopped{};
  }
  std::vector<Probe> probes;
  probes.reserve(ids.size());
  for (auto const& id : ids) {
    auto const* const own = recall(pair, id, attempt, metric);
    probes.push_back(own != nullptr ? *own : probe_without(metric, *recall(pair, id, attempt)));
  }
  return probes;
}

}  // namespace benchdock::host
