// Gives results their metrics, and comparisons their verdicts on those.
#pragma once

#include "analysis/wanted_metrics.hpp"

namespace benchdock::host {

/// Sets the result's `metrics`: those that are wanted, those that are watched, and its counters.
void add_metrics(Samples const& samples, std::span<WantedMetric const> wanted,
                 Settings const& settings, Result& result);

/// One side of a comparison.
struct MetricSide {
  Result const& result;
  Samples const* samples = nullptr;  // null for a saved result
};

/// Adds a verdict for each declared metric. `policy` is that for time.
void judge_metrics(MetricSide baseline, MetricSide candidate, std::span<WantedMetric const> wanted,
                   Policy const& policy, Settings const& settings, Comparison& comparison);

/// Notes the clear changes of 10% or more in the metrics that have no verdict yet.
void note_other_changes(MetricSide baseline, MetricSide candidate, Policy const& policy,
                        Comparison& comparison);

}  // namespace benchdock::host
