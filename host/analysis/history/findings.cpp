// What is recorded is always the confirming probe, whose ratio no search has picked.
#include "analysis/history/findings.hpp"

#include <fmt/format.h>

#include "support/units.hpp"

namespace benchdock::host {

Probes MetricFindings::compare(CommitPair pair, std::vector<std::string> const& ids,
                               Attempt attempt) const {
  if (ids.empty()) return {};
  if (auto probes = compare_(pair, ids, attempt)) return std::move(*probes);
  throw std::runtime_error(fmt::format("{} or {} has worked before, and now fails to build or load",
                                       short_commit(commits_[pair.from].commit),
                                       short_commit(commits_[pair.to].commit)));
}

void MetricFindings::settle(CommitPair pair, Probes& probes, Attempt attempt) const {
  Probes unsure;
  std::ranges::copy_if(probes, std::back_inserter(unsure), could_hide_a_step);
  for (auto& longer : compare(pair, ids_of(unsure), attempt))
    *std::ranges::find(probes, longer.id, &Probe::id) = std::move(longer);
}

Probes MetricFindings::confirm(CommitPair pair, Probes const& suspects) const {
  auto probes = compare(pair, ids_of(suspects), Attempt::confirmation);
  settle(pair, probes, Attempt::longer_confirmation);
  for (auto const& suspect : suspects) {
    if (std::ranges::count(probes, suspect.id, &Probe::id) > 0) continue;
    auto& kept = probes.emplace_back(suspect);
    if (has_changed(kept)) kept.message = "no fresh rounds have confirmed it";
  }
  return probes;
}

Probes MetricFindings::confirm_steps(CommitPair pair, Probes const& suspects) {
  Probes confirmed;
  for (auto const& probe : confirm(pair, suspects)) {
    if (could_hide_a_step(probe)) add_doubt({pair, probe});
    if (!has_changed(probe) && !began_to_fail(probe)) continue;
    confirmed.push_back(probe);
    steps_.push_back({pair, probe});
    auto& step = results_.steps.emplace_back(Step{.id = probe.id,
                                                  .commit = commits_[pair.to].commit,
                                                  .subject = commits_[pair.to].subject,
                                                  .ratio = probe.ratio,
                                                  .verdict = probe.verdict,
                                                  .message = probe.message,
                                                  .causes = probe.causes,
                                                  .reached_by = probe.reached_by,
                                                  .metric = probe.metric,
                                                  .values = probe.values,
                                                  .accepted = probe.accepted});
    for (auto i = pair.from + 1; i <= pair.to && pair.to - pair.from > 1; ++i)
      step.commits.push_back(commits_[i].commit);
  }
  return confirmed;
}

void MetricFindings::confirm_slide(Observation const& change) {
  auto const& [pair, probe] = change;
  auto const again = confirm(pair, {probe}).front();
  if (again.verdict != probe.verdict || !again.ratio) return;
  slides_.push_back(change);
  results_.slides.push_back({probe.id, commits_[pair.from].commit, commits_[pair.to].commit,
                             static_cast<std::int64_t>(pair.to - pair.from), *again.ratio,
                             again.verdict, probe.metric, again.message});
}

void MetricFindings::withdraw_steps(std::function<bool(Observation const&)> const& test) {
  for (auto const& found : steps_) {
    if (!test(found)) continue;
    std::erase_if(results_.steps, [&](Step const& step) {
      return step.id == found.probe.id && step.metric == found.probe.metric &&
             step.commit == commits_[found.pair.to].commit;
    });
  }
  std::erase_if(steps_, test);
}

void MetricFindings::add_doubt(Observation doubt) {
  std::erase_if(doubts_, [&](Observation const& known) {
    return known.pair == doubt.pair && known.probe.id == doubt.probe.id;
  });
  doubts_.push_back(std::move(doubt));
}

void MetricFindings::report_doubts() {
  for (auto const& doubt : doubts_) {
    if (std::ranges::any_of(slides_, [&](auto const& slide) { return doubt.lies_in(slide); }))
      continue;
    auto const& probe = doubt.probe;
    results_.warnings.push_back(fmt::format(
        "{} is unsure from {} to {}, where it may change by up to {}; a longer time may settle it",
        probe.metric == time_name ? probe.id : "the " + probe.metric + " of " + probe.id,
        short_commit(probe.from), short_commit(probe.to), format_percent(reach_of(probe))));
  }
}

}  // namespace benchdock::host
