// The table of the metrics that are built in. Every other metric is one of a case's counters.
#pragma once

#include <span>

#include "model/results.hpp"

namespace benchdock::host {

/// Where a metric's readings come from. `heap` and `single_times` would disturb the timing, so they
/// get workers of their own.
enum class MetricSource { timed_workers, heap, single_times, files };

struct BuiltinMetric {
  std::string_view name;
  std::string_view unit;
  MetricSource source = MetricSource::timed_workers;
  std::optional<double> threshold;  // its default, unless the setting `threshold` is larger
  bool drifts = false;              // it changes with the machine's speed
  bool is_watched = false;          // a large change is shown even if it is not declared
  std::string_view absence;         // why an instance may lack it, unless its source has said why
  /// Returns its value from a field of its own, which is all that some results files have.
  std::optional<double> (*own_field)(Result const&) = nullptr;
};

std::span<BuiltinMetric const> builtin_metrics();

/// Returns null if the metric is a counter.
BuiltinMetric const* find_builtin(std::string_view name);

MetricSource source_of(std::string_view metric);

/// A counter's metric has its name, or `counter.NAME` if a built-in metric has that name.
std::string metric_of_counter(std::string const& counter);
std::string counter_of_metric(std::string const& metric);

/// Returns the result's `metrics`, and after them those that only its other fields hold. Time is
/// among the latter.
Named<MetricValue> metrics_of(Result const& result);

}  // namespace benchdock::host
