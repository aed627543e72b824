// Checks that earlier results can be resumed, and takes them over into the new run.
#include "engine/resume.hpp"

#include <algorithm>

#include "engine/errors.hpp"
#include "model/plugin_record.hpp"
#include "model/result_index.hpp"

namespace benchdock::host {
namespace {

/// Removes the groups that are to be measured again: those that were not timed and now must be, and
/// those whose long runs a budget cut off.
void forget_unchecked_groups(Results& run, Plan const& plan) {
  std::set<std::int64_t> need_times;
  for (auto const& group : plan.groups) {
    if (group.settings->measures_all) need_times.insert(group.position);
  }
  ResultIndex const index(run);
  auto const position_of = [&](Comparison const& comparison) {
    auto const* const result = index.either(comparison);
    return result != nullptr ? result->position : -1;
  };
  std::set<std::int64_t> unchecked;
  for (auto const& comparison : run.comparisons) {
    // The groups that have had no look come first, or a short budget would never reach them.
    if ((run.complete && comparison.has(Caveat::short_runs)) ||
        (comparison.verdict == Verdict::unchanged && need_times.contains(position_of(comparison))))
      unchecked.insert(position_of(comparison));
  }
  std::erase_if(run.comparisons,
                [&](Comparison const& of) { return unchecked.contains(position_of(of)); });
  std::erase_if(run.results, [&](Result const& of) { return unchecked.contains(of.position); });
}

}  // namespace

void require_resumable(Results const& earlier, Catalogs& catalogs, Results const& results) {
  auto const refuse = [](std::string const& reason) {
    throw RequestRefused("cannot resume: " + reason + " since those results were saved",
                         Remedy::start_again);
  };
  auto const shard_of = [](Results const& run) {
    return run.shard ? std::pair(run.shard->index, run.shard->count) : std::pair(0L, 0L);
  };
  if (earlier.mode != results.mode || earlier.sides != results.sides ||
      shard_of(earlier) != shard_of(results)) {
    refuse("the command has changed");
  }
  for (auto const& before : earlier.context.revisions) {
    auto const now = std::ranges::find(results.context.revisions, before.label, &Revision::label);
    if (now == results.context.revisions.end() || now->source_digest != before.source_digest)
      refuse("the files of " + before.label + " have changed");
  }
  for (auto const& before : earlier.context.plugins) {
    std::size_t const side = std::ranges::find(results.sides, before.side) - results.sides.begin();
    if (side >= catalogs.sides().size() || catalogs.of(side).index().find(before.name) == nullptr) {
      refuse("the plan has changed: the plugin " + before.name + " has gone");
    }
    auto const now = record_of(catalogs.of(side).load(before.name), before.side);
    if (auto const difference = build_difference(before, now)) refuse(*difference);
  }
  if (earlier.plan != results.plan)
    refuse("the plan (its instances or their settings) has changed");
}

void resume_from(Results earlier, Plan const& plan, Catalogs& catalogs, Results& results) {
  require_resumable(earlier, catalogs, results);
  if (earlier.context.cpu != results.context.cpu) {
    results.warnings.push_back("the earlier part of this run was measured on another CPU, " +
                               earlier.context.cpu);
  }
  results.machines = std::move(earlier.machines);
  if (!results.machines.empty()) results.machines.emplace_back(results.context).plugins.clear();
  results.context.plugins = catalogs.plugin_records();
  results.context.facts = std::move(earlier.context.facts);
  forget_unchecked_groups(earlier, plan);
  results.not_benchmarked = std::move(earlier.not_benchmarked);
  results.results = std::move(earlier.results);
  results.comparisons = std::move(earlier.comparisons);
}

}  // namespace benchdock::host
