// The settings' metrics come first, then the cases', and then those that get no verdict.
#include "analysis/wanted_metrics.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace benchdock::host {

WantedMetric describe_metric(std::string const& name, Metric const* known,
                             Settings const& settings) {
  WantedMetric wanted{known != nullptr ? *known : Metric{name, "", Better::unknown},
                      settings.threshold};
  if (auto const* const builtin = find_builtin(name)) {
    wanted.metric = {name, std::string(builtin->unit), Better::lower};
    wanted.threshold = std::max(builtin->threshold.value_or(0), settings.threshold);
  }
  auto const rule = settings.metrics.find(name);
  if (rule == settings.metrics.end()) return wanted;
  wanted.metric.better = rule->second.better.value_or(wanted.metric.better);
  wanted.metric.unit = rule->second.unit.value_or(wanted.metric.unit);
  wanted.threshold = rule->second.threshold.value_or(wanted.threshold);
  wanted.is_declared = !rule->second.is_off;
  return wanted;
}

std::vector<WantedMetric> wanted_metrics(Group const& group, std::span<Samples const> samples) {
  auto const& settings = *group.settings;
  std::vector<Metric> of_cases;
  for (auto const& member : samples) std::ranges::copy(member.declared, back_inserter(of_cases));

  std::vector<WantedMetric> all;
  auto const add = [&](std::string const& name, bool is_declared) {
    if (name == time_name ||
        std::ranges::any_of(all, [&](auto const& other) { return other.metric.name == name; }))
      return;
    all.push_back(describe_metric(name, find_by_name(of_cases, name), settings));
    all.back().is_declared = is_declared;
  };
  for (auto const& [name, rule] : settings.metrics) {
    if (!rule.is_off) add(name, true);
  }
  for (auto const& metric : of_cases) {
    if (!settings.metrics.contains(metric.name)) add(metric.name, true);
  }
  for (auto const& name : group.tradeoff) add(name, false);
  for (auto const& member : group.members) {
    for (auto const& bound : member.expect.bounds) add(bound.metric, false);
  }
  return all;
}

bool wants(Group const& group, std::string_view metric) {
  return std::ranges::any_of(wanted_metrics(group),
                             [&](WantedMetric const& one) { return one.metric.name == metric; });
}

Policy policy_for(WantedMetric const& wanted, Policy of_time, Settings const& settings) {
  of_time.threshold = wanted.threshold;
  if (of_time.is_gate)
    of_time.max_hidden = bound_on_hidden(settings, Verdict::worse, wanted.threshold);
  return of_time;
}

}  // namespace benchdock::host
