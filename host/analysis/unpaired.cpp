// Matches the instances of several results files, and gives each pair a verdict.
#include "analysis/unpaired.hpp"

#include <fmt/format.h>

#include "analysis/comparison.hpp"
#include "model/id.hpp"
#include "model/matching.hpp"
#include "stats/drift.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Rebuilds a saved time's standard error from its workers' means, or else from its interval.
Estimate saved_time(Result const& result) {
  bool const has_samples =
      result.samples_ns.size() > 1 &&
      std::ranges::all_of(result.samples_ns, [](double time) { return time > 0; });
  auto estimate = has_samples ? estimate_mean(result.samples_ns) : estimate_behind(*result.time_ns);
  estimate.value = std::max(result.time_ns->estimate, 1e-9);
  return estimate;
}

/// Makes a saved result part of the side `label`. It loses the rank, expectations and `fail_on` of
/// its original run, which do not apply to the new comparison.
void adopt_as_side(Result& result, std::string const& label, Named<std::string> const& settings,
                   std::size_t machine) {
  result.side = label;
  result.group.clear();
  result.rank.reset();
  result.tied_with_best.reset();
  result.expectations.clear();
  result.machine = machine + result.machine.value_or(0);
  std::erase_if(result.settings, [](auto const& setting) { return setting.first == "fail_on"; });
  if (auto const* const listed = find_named(settings, "fail_on"))
    result.settings.emplace_back("fail_on", *listed);
}

/// Adds one saved run's machines, plugins and warnings to `all`, and labels its results as a side.
void take_run(Results& run, std::string const& label, Settings const& settings, Results& all) {
  if (run.mode != Mode::run) {
    throw InputError(fmt::format("{} comes from `{}`; only the results of `run` can be compared",
                                 label, name_of(run.mode)));
  }
  if (!run.complete)
    all.warnings.push_back(label + " is incomplete, so instances may seem added or removed");
  auto const& first = all.context;
  if (run.context.cpu != first.cpu || run.context.cpus != first.cpus ||
      run.context.host != first.host) {
    all.warnings.push_back(
        fmt::format("the machines differ: {} ran on {} ({}, {}), and {} on {} ({}, {})",
                    all.sides[0], first.host, first.cpu, count_of(first.cpus, "CPU"), label,
                    run.context.host, run.context.cpu, count_of(run.context.cpus, "CPU")));
  }
  auto const changed = changed_settings(settings);
  for (auto& result : run.results) adopt_as_side(result, label, changed, all.machines.size());
  if (run.machines.empty()) run.machines.push_back(run.context);
  std::ranges::move(run.machines, std::back_inserter(all.machines));
  for (auto plugin : run.context.plugins) {
    plugin.side = label;
    all.context.plugins.push_back(std::move(plugin));
  }
}

std::vector<double> saved_ratios(std::vector<Results> const& runs, auto const& matches) {
  std::vector<double> ratios;
  for (auto const& match : matches) {
    for (std::size_t side = 1; side < runs.size() && match[0]; ++side) {
      if (!match[side]) continue;
      auto const& baseline = runs[0].results[*match[0]];
      auto const& candidate = runs[side].results[*match[side]];
      if (baseline.time_ns && candidate.time_ns)
        ratios.push_back(saved_time(candidate).value / saved_time(baseline).value);
    }
  }
  return ratios;
}

Comparison unpaired_comparison(Result const* baseline, Result const* candidate,
                               Settings const& settings, std::size_t count) {
  auto comparison = compare_statuses(baseline, candidate, settings.threshold);
  comparison.paired = false;
  if (baseline != nullptr && candidate != nullptr && baseline->time_ns && candidate->time_ns) {
    judge_ratio(unpaired_ratio(saved_time(*baseline), saved_time(*candidate)), count, settings.time,
                comparison);
  }
  return comparison;
}

}  // namespace

void estimate_missing_intervals(Results& results) {
  for (auto& result : results.results) {
    if (result.time_ns && !result.time_ns->has_ends() && !result.samples_ns.empty())
      result.time_ns = interval_of(estimate_mean(result.samples_ns));
  }
}

Results compare_saved(std::vector<Results> runs, std::vector<std::string> const& labels,
                      Overrides const& overrides) {
  auto settings = resolve(overrides);
  Results all{.complete = true, .mode = Mode::compare, .sides = labels, .context = runs[0].context};
  all.context.plugins.clear();

  std::vector<std::vector<Identity>> identities(runs.size());
  for (std::size_t side = 0; side < runs.size(); ++side) {
    take_run(runs[side], labels[side], settings, all);
    for (auto const& result : runs[side].results) {
      identities[side].push_back({result.case_name, &result.params, settings_suffix(result.id)});
    }
  }
  auto const matches = match_sides(identities);
  if (matches.empty()) throw InputError("the selection matches none of the saved results");
  if (std::ranges::none_of(overrides,
                           [](auto const& item) { return item.first->name == "threshold"; })) {
    settings.threshold = drift_threshold(saved_ratios(runs, matches));
  }
  all.warnings.insert(
      all.warnings.begin(),
      "saved results are unpaired: their intervals do not cover the drift between runs, so the "
      "threshold is " +
          percent_text(settings.threshold) +
          ". Compare the builds themselves to see smaller differences");

  for (auto const& match : matches) {
    auto const at = [&](std::size_t side) {
      return match[side] ? &runs[side].results[*match[side]] : nullptr;
    };
    for (std::size_t side = 0; side < runs.size(); ++side) {
      if (at(side) != nullptr) all.results.emplace_back(*at(side)).position = all.groups;
      if (side == 0 || !is_worth_comparing(at(0), at(side))) continue;
      auto& comparison = all.comparisons.emplace_back(
          unpaired_comparison(at(0), at(side), settings, matches.size() * (runs.size() - 1)));
      comparison.baseline_side = labels[0];
      comparison.candidate_side = labels[side];
    }
    ++all.groups;
  }
  return all;
}

}  // namespace benchdock::host
