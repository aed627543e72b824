// Puts metrics other than time into words, so that every format tells them alike. The text is not
// escaped.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// One metric of a comparison.
struct MetricLine {
  std::string name;
  std::string baseline;  // this and the next are "-" if the side has no value
  std::string candidate;
  std::string change;              // such as "1.05x worse"
  std::optional<Verdict> verdict;  // empty if the metric is not declared
  std::string message;
};

/// Returns the declared metrics, the gravest verdict first, and then the other changes.
std::vector<MetricLine> metric_lines(Comparison const& comparison);
MetricLine metric_line(std::string const& name, MetricComparison const& metric);

/// Returns text such as "allocations: 20 -> 21, 1.05x worse".
std::string as_text(MetricLine const& line);

/// Returns the metrics that a report shows of a result: its counters, and those that someone has
/// asked for.
Named<MetricValue> shown_metrics(Result const& result);
std::string format_metric(MetricValue const& value);

/// Returns text such as "metrics: 1 worse, 3 same", or an empty string if there are none.
std::string metrics_summary(std::vector<Comparison> const& comparisons);

}  // namespace benchdock::host
