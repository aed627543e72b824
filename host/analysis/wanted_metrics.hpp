// Works out which metrics a group is to have, from its settings, its manifest and its cases.
#pragma once

#include "model/metric_table.hpp"
#include "model/plan.hpp"
#include "model/samples.hpp"
#include "verdict/decide.hpp"

namespace benchdock::host {

/// A metric other than time that is declared, expected or traded off.
struct WantedMetric {
  Metric metric;
  double threshold = 0;
  bool is_declared = false;  // so it gets a verdict
};

/// The cases' own declarations are in `samples`, which may be empty. Of two that differ, the first
/// counts, so that a candidate cannot turn a metric round.
std::vector<WantedMetric> wanted_metrics(Group const& group, std::span<Samples const> samples = {});

/// Describes the metric by the settings' rule for it, or else by `known`, or else by its row in the
/// table.
WantedMetric describe_metric(std::string const& name, Metric const* known,
                             Settings const& settings);

/// Returns whether the group wants that built-in metric.
bool wants(Group const& group, std::string_view metric);

/// Returns the policy for a declared metric, given that for time.
Policy policy_for(WantedMetric const& wanted, Policy of_time, Settings const& settings);

}  // namespace benchdock::host
