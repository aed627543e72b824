// Puts a difference into the terms that `decide` knows, which are those of a positive ratio.
#include "verdict/metric_evidence.hpp"

#include "model/layouts.hpp"

namespace benchdock::host {
namespace {

MetricEvidence evidence_from(Metric metric, Difference const& difference, double resolution,
                             bool is_paired) {
  // The ratio of two negative values rises as the candidate falls.
  if (difference.has_ratio() && difference.baseline < 0 && metric.better != Better::unknown)
    metric.better = metric.better == Better::lower ? Better::higher : Better::lower;
  auto const share_of = [&](double size) {
    return difference.scale > 0 ? size / difference.scale : 0;
  };
  return {difference,
          {.metric = metric,
           .ratio = difference.relative,
           .paired = is_paired,
           .is_exact = difference.is_exact,
           .resolution = share_of(resolution),
           .rounding = share_of(metric.step)}};
}

}  // namespace

std::optional<MetricEvidence> evidence_on(Metric const& metric, Samples const& baseline,
                                          Samples const& candidate) {
  auto const* const before = find_named(baseline.readings, metric.name);
  auto const* const after = find_named(candidate.readings, metric.name);
  if (before == nullptr || after == nullptr) return std::nullopt;
  auto const difference =
      paired_difference(before->values, after->values,
                        common_layouts(baseline.layouts.count, candidate.layouts.count));
  if (!difference || !std::isfinite(difference->baseline) || !std::isfinite(difference->candidate))
    return std::nullopt;
  return evidence_from(metric, *difference, std::max(before->resolution, after->resolution), true);
}

MetricEvidence evidence_on(Metric const& metric, MetricValue const& baseline,
                           MetricValue const& candidate) {
  return evidence_from(metric, unpaired_difference(baseline.mean, candidate.mean),
                       std::max(baseline.resolution, candidate.resolution), false);
}

}  // namespace benchdock::host
