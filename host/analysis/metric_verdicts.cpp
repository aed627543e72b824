// `decide` judges two finite values. All else that a metric can be is dealt with here.
#include "analysis/metric_verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/verdict_message.hpp"
#include "support/text.hpp"
#include "verdict/metric_evidence.hpp"

namespace benchdock::host {
namespace {

bool is_watched(std::string const& name) {
  auto const* const builtin = find_builtin(name);
  return builtin == nullptr || builtin->is_watched;
}

std::optional<MetricValue> value_on(MetricSide side, std::string const& name) {
  auto const all = side.samples != nullptr ? side.result.metrics : metrics_of(side.result);
  auto const* const found = find_named(all, name);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

std::string why_absent(MetricSide side, std::string const& name) {
  if (side.samples == nullptr) return side.result.side + " was saved without it";
  auto const* const readings = find_named(side.samples->readings, name);
  if (readings != nullptr && !readings->obstacle.empty()) return readings->obstacle;
  auto const absence = find_builtin(name)->absence;
  return absence.empty() ? "the run ended too early" : std::string(absence);
}

/// Compares one metric of two results.
class MetricJudge {
 public:
  MetricJudge(MetricSide baseline, MetricSide candidate, Metric const& metric, Policy const& policy)
      : baseline_(baseline), candidate_(candidate), metric_(metric), policy_(policy) {
    if (before_) made_.values.baseline = before_->mean.estimate;
    if (after_) made_.values.candidate = after_->mean.estimate;
  }

  /// Returns nothing for a counter that neither side has.
  std::optional<MetricComparison> judge() {
    bool const is_builtin = find_builtin(metric_.name) != nullptr;
    if (!before_ && !after_ && !is_builtin) return std::nullopt;
    if (before_ && after_) {
      judge_values(*before_, *after_);
    } else if (is_builtin) {
      // A gate that could not look must not pass, unless the candidate has mended that.
      conclude(Verdict::unsure, "it could not be measured: " +
                                    why_absent(after_ ? baseline_ : candidate_, metric_.name));
      made_.undecided = policy_.max_hidden && !after_;
    } else if (after_) {
      conclude(Verdict::added, "the baseline does not report it");
    } else {
      conclude(Verdict::removed, "only the baseline reports it");
    }
    return made_;
  }

 private:
  void conclude(Verdict verdict, std::string message) {
    made_.verdict = verdict;
    made_.message = std::move(message);
  }

  void judge_values(MetricValue const& before, MetricValue const& after) {
    if (!before.unit.empty() && !after.unit.empty() && before.unit != after.unit) {
      made_.values = {};
      conclude(Verdict::unsure,
               fmt::format("its unit has changed from {} to {}", before.unit, after.unit));
    } else if (std::isfinite(before.mean.estimate) && std::isfinite(after.mean.estimate)) {
      judge_numbers(before, after);
    } else {
      judge_non_finite(before.mean.estimate, after.mean.estimate);
    }
    if (made_.verdict == Verdict::worse && metric_.better == Better::unknown &&
        made_.message.empty())
      made_.message = "any change counts, until `better` says whether lower or higher is";
  }

  void judge_non_finite(double before, double after) {
    if (std::isnan(before)) {
      conclude(Verdict::unsure, std::isnan(after) ? "it is not a number on either side"
                                                  : "it is not a number on the baseline");
    } else if (std::isnan(after)) {
      conclude(Verdict::worse, "it is no longer a number");
    } else if (before == after) {
      conclude(Verdict::same, "");
    } else {
      auto const way = after < before ? Better::lower : Better::higher;
      conclude(way == metric_.better ? Verdict::better : Verdict::worse, "");
    }
  }

  void judge_numbers(MetricValue const& before, MetricValue const& after) {
    // A file's size needs no worker, so there are no turns to pair.
    bool const took_turns =
        baseline_.samples != nullptr && source_of(metric_.name) != MetricSource::files;
    auto const paired =
        took_turns ? evidence_on(metric_, *baseline_.samples, *candidate_.samples) : std::nullopt;
    auto const [difference, evidence] = paired ? *paired : evidence_on(metric_, before, after);
    auto const decision = decide(evidence, policy_);
    made_.values.baseline = difference.baseline;
    made_.values.candidate = difference.candidate;
    if (difference.has_ratio()) made_.ratio = decision.ratio;
    made_.undecided = decision.is_undecided;
    conclude(decision.verdict,
             metric_message(decision, difference.has_ratio(), evidence.paired, metric_.name));
    if (decision.verdict == Verdict::same && evidence.resolution > policy_.threshold &&
        std::abs(difference.relative.value - 1) > policy_.threshold)
      made_.message = "so small a difference is within what can be measured";
  }

  MetricSide baseline_;
  MetricSide candidate_;
  Metric const& metric_;
  Policy const& policy_;
  std::optional<MetricValue> before_ = value_on(baseline_, metric_.name);
  std::optional<MetricValue> after_ = value_on(candidate_, metric_.name);
  MetricComparison made_{{{.unit = metric_.unit}}, Verdict::unsure, policy_.threshold};
};

}  // namespace

void add_metrics(Samples const& samples, std::span<WantedMetric const> wanted,
                 Settings const& settings, Result& result) {
  for (auto const& [name, readings] : samples.readings) {
    auto const found = std::ranges::find(wanted, name, [](auto& of) { return of.metric.name; });
    if (readings.values.empty() || (found == wanted.end() && !is_watched(name))) continue;
    // Each side keeps its own unit, so that a change of it is noticed.
    auto const own = describe_metric(name, find_by_name(samples.declared, name), settings).metric;
    MetricValue value{.mean = mean_interval(readings.values),
                      .unit = own.unit,
                      .better = own.better,
                      .resolution = readings.resolution_apart};
    if (found != wanted.end()) {
      value.is_declared = found->is_declared;
      value.threshold = found->threshold;
    }
    result.metrics.emplace_back(name, std::move(value));
  }
}

void judge_metrics(MetricSide baseline, MetricSide candidate, std::span<WantedMetric const> wanted,
                   Policy const& policy, Settings const& settings, Comparison& comparison) {
  bool const is_time_undecided = comparison.undecided;
  for (auto const& one : wanted) {
    if (!one.is_declared) continue;
    auto const own_policy = policy_for(one, policy, settings);
    if (auto const made = MetricJudge(baseline, candidate, one.metric, own_policy).judge()) {
      comparison.metrics.emplace_back(one.metric.name, *made);
      if (!made->undecided) continue;
      comparison.undecided = true;
      comparison.time_undecided = is_time_undecided;
    }
  }
}

void note_other_changes(MetricSide baseline, MetricSide candidate, Policy const& policy,
                        Comparison& comparison) {
  // A change of exactly 10% counts.
  Policy const lenient{0.0999, policy.comparisons};
  for (auto const& [name, value] : metrics_of(candidate.result)) {
    if (!is_watched(name) || find_named(comparison.metrics, name) != nullptr) continue;
    Metric const metric{name, value.unit, Better::lower};
    auto const made = MetricJudge(baseline, candidate, metric, lenient).judge();
    if (made && is_change(made->verdict)) comparison.other_changes.emplace_back(name, *made);
  }
}

}  // namespace benchdock::host
