// Only the probe of time tells that an instance fails. For the other metrics it is then absent.
#include "analysis/history/probes.hpp"

namespace benchdock::host {
namespace {

Health health_of(Result const* result, Result const* oldest) {
  if (result == nullptr || result->status == Status::skipped) return Health::absent;
  if (oldest != nullptr && !oldest->output_digest.empty() && !result->output_digest.empty())
    return result->output_digest == oldest->output_digest ? Health::ok : Health::wrong;
  if (result->status == Status::wrong) return Health::wrong;
  return result->status == Status::ok ? Health::ok : Health::broken;
}

Probe probe_with(std::string const& metric, MetricComparison const& found, Probe probe) {
  probe.metric = metric;
  probe.causes.reset();
  probe.before = found.values.baseline ? Health::ok : Health::absent;
  probe.after = found.values.candidate ? Health::ok : Health::absent;
  probe.values = found.values;
  probe.ratio = found.ratio;
  probe.verdict = found.verdict;
  probe.threshold = found.threshold;
  probe.message = found.message;
  return probe;
}

}  // namespace

Probe probe_without(std::string const& metric, Probe const& of_time) {
  auto probe = probe_with(metric, {}, of_time);
  if (of_time.before == Health::ok) probe.before = Health::ok;
  if (of_time.after == Health::ok) probe.after = Health::ok;
  if (of_time.verdict == Verdict::unchanged) probe.verdict = Verdict::unchanged;
  return probe;
}

Probes probes_of(Comparison const& comparison, ResultIndex const& index, Probe blank,
                 Result const* oldest) {
  auto of_time = std::move(blank);
  of_time.before = health_of(index.baseline(comparison), oldest);
  of_time.after = health_of(index.candidate(comparison), oldest);
  of_time.ratio = comparison.ratio;
  of_time.verdict = comparison.verdict;
  of_time.threshold = comparison.threshold;
  of_time.message = comparison.message;
  of_time.causes = comparison.causes;
  of_time.reached_by = comparison.reached_by;
  of_time.accepted = comparison.accepted;
  if (comparison.baseline != comparison.candidate) of_time.was = comparison.baseline;

  Probes probes{of_time};
  for (auto const& [name, metric] : comparison.metrics)
    probes.push_back(probe_with(name, metric, of_time));
  // An instance that works at only one end may have steps in the part where it works.
  auto const* const working =
      of_time.after == Health::ok ? index.candidate(comparison) : index.baseline(comparison);
  for (auto const& [name, value] : working != nullptr ? working->metrics : Named<MetricValue>{}) {
    auto const own = std::ranges::find(probes, name, &Probe::metric);
    if (own != probes.end()) {
      own->better = value.better;
    } else if (value.is_declared) {
      probes.push_back(probe_without(name, of_time));
    }
  }
  return probes;
}

std::vector<std::string> ids_of(Probes const& probes) {
  std::vector<std::string> ids(probes.size());
  std::ranges::transform(probes, ids.begin(), &Probe::id);
  return ids;
}

bool is_compared(Probe const& probe) {
  return probe.ratio || probe.verdict == Verdict::unchanged ||
         (probe.values.baseline && probe.values.candidate);
}

bool leans_past_threshold(Probe const& probe) {
  return has_changed(probe) || (probe.verdict == Verdict::unsure && probe.ratio &&
                                std::abs(probe.ratio->estimate - 1) > probe.threshold);
}

bool could_hide_a_step(Probe const& probe) {
  return probe.verdict == Verdict::unsure && probe.ratio &&
         (leans_past_threshold(probe) || reach_of(probe) > 2 * probe.threshold);
}

double reach_of(Probe const& probe) {
  auto const ratio = probe.ratio.value_or(Interval{});
  return std::max(ratio.high - 1, 1 - ratio.low);
}

double change_of(Probe const& probe) {
  return probe.ratio ? std::abs(std::log(probe.ratio->estimate)) : INFINITY;
}

}  // namespace benchdock::host
