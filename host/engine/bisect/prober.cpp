// Each probe is an ordinary comparison of two builds, narrowed to the instances in question.
#include "engine/bisect/prober.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/errors.hpp"
#include "engine/execution.hpp"
#include "model/result_index.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr double longer_times = 4;

/// A command's output is judged against that of the `oldest` commit, not against its neighbour's.
Health health_of(Result const* result, Result const* oldest) {
  if (result == nullptr || result->status == Status::skipped) return Health::absent;
  if (oldest != nullptr && !oldest->output_digest.empty() && !result->output_digest.empty())
    return result->output_digest == oldest->output_digest ? Health::ok : Health::wrong;
  if (result->status == Status::wrong) return Health::wrong;
  return result->status == Status::ok ? Health::ok : Health::broken;
}

/// Returns the probe of another metric, which is absent where the instance has no value for it. So
/// only the search for time reports that an instance has begun to fail.
Probe probe_for(std::string const& metric, MetricComparison const* found, Probe probe) {
  probe.metric = metric;
  probe.ratio.reset();
  probe.causes.reset();
  bool const is_unchanged = found == nullptr && probe.verdict == Verdict::unchanged;
  if (is_unchanged) return probe;
  auto const& own = found != nullptr ? *found : MetricComparison{};
  probe.before = own.values.baseline || (found == nullptr && probe.before == Health::ok)
                     ? Health::ok
                     : Health::absent;
  probe.after = own.values.candidate || (found == nullptr && probe.after == Health::ok)
                    ? Health::ok
                    : Health::absent;
  probe.values = own.values;
  probe.ratio = own.ratio;
  probe.verdict = own.verdict;
  probe.threshold = own.threshold;
  probe.message = own.message;
  return probe;
}

/// A probe's own warnings and results would only bury those of the search.
class ProbeObserver final : public Observer {
 public:
  explicit ProbeObserver(Observer& outer) : outer_(outer) {}
  ProbeObserver(ProbeObserver const&) = delete;
  ProbeObserver& operator=(ProbeObserver const&) = delete;
  ~ProbeObserver() override { outer_.on_build_progress(""); }

  void on_build_progress(std::string const& line) override { outer_.on_build_progress(line); }
  void on_plugin_output(std::string_view lines) override { outer_.on_plugin_output(lines); }
  void on_group_progress(Group const& group, double /*share*/) override {
    outer_.on_build_progress("measuring " + group.name);
  }

 private:
  Observer& outer_;
};

void lengthen(Plan& plan) {
  // Groups that share their settings go on doing so, as only they can share workers.
  std::map<std::shared_ptr<Settings const>, std::shared_ptr<Settings>> longer;
  for (auto& group : plan.groups) {
    auto& settings = longer[group.settings];
    if (!settings) {
      settings = std::make_shared<Settings>(*group.settings);
      settings->time *= longer_times;
    }
    group.settings = settings;
  }
}

SideSpec side_for(Revision const& commit) {
  return {.label = short_commit(commit.commit),
          .kind = SideSpec::Kind::revision,
          .revision = commit,
          .may_be_too_old = true};
}

}  // namespace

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
    auto const* const oldest = oldest_results_.at(known->second);
    probes.push_back({known->second, commits_[pair.from].commit, commits_[pair.to].commit, attempt,
                      health_of(index.baseline(comparison), oldest),
                      health_of(index.candidate(comparison), oldest), comparison.ratio,
                      comparison.verdict, comparison.threshold, comparison.message,
                      comparison.causes, comparison.reached_by});
    auto const of_time = probes.back();
    for (auto const& [name, metric] : comparison.metrics)
      probes.push_back(probe_for(name, &metric, of_time));
    // An instance that works at only one end may have steps in the part where it works.
    auto const* const working =
        of_time.after == Health::ok ? index.candidate(comparison) : index.baseline(comparison);
    for (auto const& [name, value] : working != nullptr ? working->metrics : Named<MetricValue>{}) {
      if (value.is_declared && find_named(comparison.metrics, name) == nullptr)
        probes.push_back(probe_for(name, nullptr, of_time));
    }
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
  auto const sides =
      resolver_.resolve({side_for(commits_[pair.from]), side_for(commits_[pair.to])});
  bool const is_search = attempt == Attempt::search || attempt == Attempt::longer_search;
  bool const is_longer =
      attempt == Attempt::longer_search || attempt == Attempt::longer_confirmation;
  services_.observer.on_notice(
      fmt::format("{} {}..{}{}: {}, {}", is_search ? "comparing" : "confirming", sides[0].label,
                  sides[1].label, is_longer ? " for longer" : "",
                  count_of(pair.to - pair.from, "commit"), count_of(ids.size(), "instance")));

  auto const quiet = resolver_.hold_off_builds();
  ProbeObserver observer(services_.observer);
  Services const services{services_.runner, observer, services_.stop};
  std::optional<PlannedRun> planned;
  try {
    planned.emplace(plan_run(request_, resolver_, sides, services));
  } catch (RequestRefused const&) {
    return {.complete = true};  // Neither commit has anything that is selected.
  } catch (DiagnosticError const&) {
    return {.complete = true};  // Neither has a case that the manifest names.
  }
  auto& groups = planned->plan.groups;
  std::erase_if(groups, [&](Group const& group) {
    return std::ranges::none_of(group.members, [&](Instance const& member) {
      return known_ids_.contains(member.id) && ids.contains(known_ids_.at(member.id));
    });
  });
  // If no rare cost differs between the ends, short rounds can find the steps that explain them.
  for (auto& group : groups) {
    auto const known = known_ids_.find(group.members.back().id);
    group.seeks_rare_costs =
        !is_search || known == known_ids_.end() || !without_rare_costs_.contains(known->second);
  }
  planned->plan = seal_plan(std::move(groups));
  if (is_longer) lengthen(planned->plan);
  auto request = request_;
  request.explain = request.explain && !is_search;
  return execute(request, *planned, services, begin_results(request_, *planned, services.runner));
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
      auto const* const failure = dynamic_cast<BuildFailed const*>(&error);
      services_.observer.on_notice("skipping " + short_commit(commit) + ": " +
                                   (failure != nullptr
                                        ? "it did not build; the log is " + failure->log.string()
                                        : error.what()));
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
    probes.push_back(own != nullptr ? *own
                                    : probe_for(metric, nullptr, *recall(pair, id, attempt)));
  }
  return probes;
}

}  // namespace benchdock::host
