// A change of a metric is worded as one of time is, but an exact one has no interval.
#include "report/metric_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/metric_table.hpp"
#include "report/formatting.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

/// A change that three digits would hide gets all of them.
MetricLine line_with_values(std::string const& name, MetricPair const& values, bool has_changed) {
  auto const text = [&](std::optional<double> value) {
    return value ? format_quantity(*value, values.unit) : "-";
  };
  MetricLine line{name, text(values.baseline), text(values.candidate)};
  if (has_changed && line.baseline == line.candidate) {
    auto const unit = values.unit.empty() ? "" : " " + values.unit;
    line.baseline = fmt::format("{:.12g}{}", values.baseline.value_or(0), unit);
    line.candidate = fmt::format("{:.12g}{}", values.candidate.value_or(0), unit);
  }
  return line;
}

}  // namespace

MetricLine metric_line(std::string const& name, MetricComparison const& metric) {
  auto line = line_with_values(name, metric.values, is_change(metric.verdict));
  auto ratio = metric.ratio;
  if (ratio && ratio->low == ratio->high) ratio = {ratio->estimate};
  if (metric.verdict == Verdict::same && !metric.message.empty()) ratio.reset();
  line.change = format_verdict({.ratio = ratio, .verdict = metric.verdict});
  line.verdict = metric.verdict;
  line.message = metric.message;
  return line;
}

std::vector<MetricLine> metric_lines(Comparison const& comparison) {
  std::vector<MetricLine> lines;
  for (auto const& [name, metric] : comparison.metrics) lines.push_back(metric_line(name, metric));
  std::ranges::stable_sort(lines, {}, &MetricLine::verdict);
  for (auto const& [name, change] : comparison.other_changes) {
    lines.emplace_back(line_with_values(name, change.values, true)).change =
        (change.ratio ? format_factor({change.ratio->estimate}) + " as much" : "changed") +
        " (not declared)";
  }
  return lines;
}

std::string as_text(MetricLine const& line) {
  return fmt::format("{}: {} -> {}, {}{}", line.name, line.baseline, line.candidate, line.change,
                     line.message.empty() ? "" : ": " + line.message);
}

Named<MetricValue> shown_metrics(Result const& result) {
  auto all = metrics_of(result);
  std::erase_if(all, [](auto const& item) {
    auto const* const builtin = find_builtin(item.first);
    return builtin != nullptr && builtin->source != MetricSource::heap && !item.second.threshold;
  });
  return all;
}

std::string format_metric(MetricValue const& value) {
  return format_quantity(value.mean.estimate, value.unit);
}

std::string metrics_summary(std::vector<Comparison> const& comparisons) {
  std::map<Verdict, std::size_t> counts;
  for (auto const& comparison : comparisons) {
    for (auto const& [name, metric] : comparison.metrics) ++counts[metric.verdict];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (auto const& [verdict, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  return parts.empty() ? "" : "metrics: " + join(parts, ", ");
}

}  // namespace benchdock::host
