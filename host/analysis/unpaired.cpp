// Matches the instances of several results files, and gives each pair a verdict.
#include "analysis/unpaired.hpp"

#include <fmt/format.h>

#include "analysis/comparison.hpp"
#include "analysis/gate/outcome.hpp"
#include "analysis/metric_verdicts.hpp"
#include "analysis/saved_ratio.hpp"
#include "model/id.hpp"
#include "model/matching.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Makes a saved result part of the side `label`. It loses the rank and the expectations of its
/// original run, which do not apply to the new comparison.
void adopt_as_side(Result& result, std::string const& label, std::size_t machine) {
  result.side = label;
  result.group.clear();
  result.rank.reset();
  result.tied_with_best.reset();
  result.tradeoff.clear();
  result.pareto.reset();
  result.expectations.clear();
  result.machine = machine + result.machine.value_or(0);
}

void adopt_fail_on(Named<std::string> const& settings, Result& result) {
  std::erase_if(result.settings, [](auto const& setting) { return setting.first == "fail_on"; });
  if (auto const* const listed = find_named(settings, "fail_on"))
    result.settings.emplace_back("fail_on", *listed);
}

std::string machine_text(Context const& context) {
  std::vector<std::string> facts;
  if (!context.cpu.empty()) facts.push_back(context.cpu);
  if (context.cpus > 0) facts.push_back(count_of(context.cpus, "CPU"));
  if (context.cpu_quota) facts.push_back(fmt::format("a quota of {:g}", *context.cpu_quota));
  return (context.host.empty() ? "a machine" : context.host) +
         (facts.empty() ? "" : " (" + join(facts, ", ") + ")");
}

/// Adds one saved run's machines, plugins and warnings to `all`, and labels its results as a side.
void take_run(Results& run, std::string const& label, Results& all) {
  if (run.mode != Mode::run) {
    throw InputError(fmt::format("{} comes from `{}`; only the results of `run` can be compared",
                                 label, name_of(run.mode)));
  }
  if (!run.complete)
    all.warnings.push_back(label + " is incomplete, so instances may seem added or removed");
  auto const& first = all.context;
  // What a file does not tell, as Google Benchmark's does not the processor, does not differ.
  auto const differs = [&]<class T>(T Context::* fact) {
    return first.*fact != T{} && run.context.*fact != T{} && first.*fact != run.context.*fact;
  };
  if (differs(&Context::cpu) || differs(&Context::cpus) || differs(&Context::host) ||
      (first.cpu_quota != run.context.cpu_quota && !first.benchdock.empty() &&
       !run.context.benchdock.empty())) {
    all.warnings.push_back(fmt::format("the machines differ: {} ran on {}, and {} on {}",
                                       all.sides[0], machine_text(first), label,
                                       machine_text(run.context)));
  }
  for (auto& result : run.results) adopt_as_side(result, label, all.machines.size());
  if (run.machines.empty()) run.machines.push_back(run.context);
  std::ranges::move(run.machines, std::back_inserter(all.machines));
  for (auto plugin : run.context.plugins) {
    plugin.side = label;
    all.context.plugins.push_back(std::move(plugin));
  }
}

/// Returns the warnings for what differs in how two results were measured.
std::vector<std::string> differences_in_method(Result const& baseline, Result const& candidate,
                                               bool have_settings) {
  std::vector<std::string> warnings;
  auto const compare = [&](std::string_view what, std::string const& one,
                           std::string const& other) {
    if (one == other) return;
    warnings.push_back(fmt::format("the settings differ: {} is {} in {}, and {} in {}", what, one,
                                   baseline.side, other, candidate.side));
  };
  for (auto const& setting : have_settings ? all_settings() : std::span<Setting const>{}) {
    if (std::ranges::count(std::array{"threshold", "fail_on", "max_hidden", "metrics"},
                           setting.name) > 0)
      continue;
    auto const value_in = [&](Result const& result) {
      auto const* const changed = find_named(result.settings, setting.name);
      return changed != nullptr ? *changed : setting.show({});
    };
    compare(setting.name, value_in(baseline), value_in(candidate));
  }
  compare("the clock", name_of(baseline.clock), name_of(candidate.clock));
  return warnings;
}

/// Returns the metrics that the settings declare, or that were declared when either result was
/// saved. A rule's threshold holds as it is. Any other allows for drift, unless the metric has
/// none.
std::vector<WantedMetric> saved_metrics(Result const& baseline, Result const& candidate,
                                        Settings settings, double threshold_with_drift) {
  auto all = metrics_of(baseline);
  std::ranges::move(metrics_of(candidate), back_inserter(all));
  for (auto const& [name, value] : all) {
    if (value.is_declared) settings.metrics.try_emplace(name);
  }
  std::vector<WantedMetric> wanted;
  for (auto const& [name, rule] : settings.metrics) {
    Metric known{name, "", Better::unknown};
    std::optional<double> saved_threshold;
    bool is_exact = true;
    for (auto const& [other, value] : all) {
      if (other != name) continue;
      if (known.better == Better::unknown) known = {name, value.unit, value.better};
      if (!saved_threshold) saved_threshold = value.threshold;
      is_exact = is_exact && value.mean.low == value.mean.high;
    }
    auto& one = wanted.emplace_back(describe_metric(name, &known, settings));
    auto const* const builtin = find_builtin(name);
    bool const may_vary = builtin == nullptr || builtin->source == MetricSource::heap;
    bool const drifts = may_vary ? !is_exact : builtin->drifts;
    if (!rule.threshold)
      one.threshold =
          std::max(saved_threshold.value_or(one.threshold), drifts ? threshold_with_drift : 0);
  }
  return wanted;
}

/// Adds the comparison of two results to `all`. Either may be null. `threshold` is that for time.
void add_comparison(Result const* baseline, Result const* candidate, Settings const& settings,
                    double threshold, bool have_settings, Results& all) {
  auto& comparison = all.comparisons.emplace_back(compare_statuses(baseline, candidate, threshold));
  comparison.paired = false;
  if (baseline == nullptr || candidate == nullptr || !baseline->time_ns || !candidate->time_ns)
    return;
  judge_ratio(saved_evidence(*baseline, *candidate), {threshold}, false, comparison);
  judge_metrics({*baseline}, {*candidate},
                saved_metrics(*baseline, *candidate, settings, threshold), {}, settings,
                comparison);
  note_other_changes({*baseline}, {*candidate}, {}, comparison);
  constexpr std::size_t max_warnings = 20;
  for (auto& warning : differences_in_method(*baseline, *candidate, have_settings)) {
    if (all.warnings.size() < max_warnings && std::ranges::count(all.warnings, warning) == 0)
      all.warnings.push_back(std::move(warning));
  }
}

double threshold_of_saved(Settings const& settings, Overrides const& overrides) {
  bool const is_given = settings.threshold != Settings{}.threshold ||
                        std::ranges::any_of(overrides, [](auto const& item) {
                          return item.first->name == "threshold";
                        });
  return is_given ? settings.threshold : usual_drift;
}

/// The identities point into `runs` and into `renames`, which gets an item for each run.
std::vector<std::vector<Identity>> identities_of(std::vector<Results> const& runs,
                                                 std::span<GateRule const> rules,
                                                 std::vector<Renames>& renames) {
  std::vector<std::vector<Identity>> identities(runs.size());
  renames.resize(runs.size());
  std::set<std::string> later;
  for (auto side = runs.size(); side-- > 0;) {
    std::set<std::string> own;
    for (auto const& result : runs[side].results) own.insert(result.case_name);
    renames[side] =
        find_renames(rules, later, [&](auto const& name) { return own.contains(name); });
    for (auto const& result : runs[side].results) {
      auto const renamed = renames[side].find(result.case_name);
      auto const& name = renamed != renames[side].end() ? renamed->second : result.case_name;
      identities[side].push_back({name, &result.params, settings_suffix(result.id)});
      later.insert(name);
    }
  }
  return identities;
}

}  // namespace

Results compare_saved(std::vector<Results> runs, std::vector<std::string> const& labels,
                      Overrides const& overrides, std::span<GateRule const> rules,
                      std::function<bool(Result const&)> const& is_selected) {
  auto const general = resolve(overrides);
  Results all{.complete = true, .mode = Mode::compare, .sides = labels, .context = runs[0].context};
  all.context.plugins.clear();
  for (std::size_t side = 0; side < runs.size(); ++side) take_run(runs[side], labels[side], all);
  all.warnings.insert(
      all.warnings.begin(),
      "saved results are unpaired: their intervals do not cover the drift between runs, so the "
      "threshold is " +
          percent_text(threshold_of_saved(general, overrides)) +
          ". Compare the builds themselves to see smaller differences");
  warn_of_weak_gate({&general}, all);

  std::vector<Renames> renames;
  for (auto const& match : match_sides(identities_of(runs, rules, renames))) {
    auto const at = [&](std::size_t side) {
      return match[side] ? &runs[side].results[*match[side]] : nullptr;
    };
    auto last = runs.size() - 1;
    while (at(last) == nullptr) --last;
    auto const& latest = *at(last);
    if (!is_selected(latest)) continue;
    auto const given = layered(overrides, ruled_settings(rules, latest.case_name, latest.id));
    auto const settings = resolve(given);
    auto const changed = changed_settings(settings);
    for (std::size_t side = 0; side < runs.size(); ++side) {
      if (at(side) != nullptr) {
        all.results.emplace_back(*at(side)).position = all.groups;
        adopt_fail_on(changed, all.results.back());
      }
      if (side == 0 || !is_worth_comparing(at(0), at(side))) continue;
      // A file from another program has no plan, and tells no settings.
      add_comparison(at(0), at(side), settings, threshold_of_saved(settings, given),
                     !runs[0].plan.empty() && !runs[side].plan.empty(), all);
      all.comparisons.back().baseline_side = labels[0];
      all.comparisons.back().candidate_side = labels[side];
    }
    ++all.groups;
  }
  if (all.groups == 0) throw InputError("the selection matches none of the saved results");
  return all;
}

}  // namespace benchdock::host
