// A limit is judged as a threshold is: a change fails only if it is clearly past it.
#include "analysis/gate/objections.hpp"

#include <algorithm>

#include "model/id.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

bool is_loss(Verdict verdict) { return verdict == Verdict::slower || verdict == Verdict::worse; }

bool allows(Verdict verdict, Objection const& objection) {
  return objection.found.verdict == verdict;
}

bool allows(FactorLimit limit, Objection const& objection) {
  auto const loss = objection.loss();
  if (!loss) return false;
  // An exact ratio such as 1.1 must not pass its own limit by a rounding error.
  auto const factor = limit.factor * (1 + 1e-12);
  if (objection.found.verdict == Verdict::unsure) return loss->high <= factor;
  return is_loss(objection.found.verdict) &&
         (loss->has_ends() ? loss->low : loss->estimate) <= factor;
}

bool allows(ValueLimit const& limit, Objection const& objection) {
  auto const& [before, after, unit] = objection.found.values;
  auto const own = scale_of(unit);
  auto const given = limit.unit.empty() ? own : scale_of(limit.unit);
  if (!before || !after || !is_loss(objection.found.verdict) || given.base != own.base)
    return false;
  auto const value = limit.value * (given.factor / own.factor);
  return *after > *before ? *after <= value : *after >= value;
}

/// Returns the verdicts on time and on the other metrics in one form.
Named<MetricComparison> all_verdicts(Comparison const& comparison) {
  bool const is_metric_undecided = std::ranges::any_of(
      comparison.metrics, [](auto const& metric) { return metric.second.undecided; });
  auto all = comparison.metrics;
  all.emplace(
      all.begin(), time_name,
      MetricComparison{{.ratio = comparison.ratio},
                       comparison.verdict,
                       comparison.threshold,
                       comparison.message,
                       is_metric_undecided ? comparison.time_undecided : comparison.undecided});
  return all;
}

}  // namespace

bool fails_on(Result const& result, Verdict verdict) {
  auto const* const listed = find_named(result.settings, "fail_on");
  if (listed == nullptr) return std::ranges::count(default_fail_on, verdict) > 0;
  return std::ranges::count(split(*listed, ','), name_of(verdict)) > 0;
}

bool is_advisory(Result const& result) {
  auto const* const listed = find_named(result.settings, "fail_on");
  return listed != nullptr && *listed == "none";
}

std::optional<Interval> Objection::loss() const {
  auto const& ratio = found.ratio;
  if (!ratio || metric == time_name) return ratio;
  // Another metric may be worse for being lower.
  Interval const inverse{1 / ratio->estimate, 1 / ratio->high, 1 / ratio->low};
  return inverse.estimate > 1 ? inverse : *ratio;
}

Objections::Objections(Results const& results)
    : compares_(results.mode == Mode::compare), index_(results) {
  if (!results.gate) return;
  for (auto const& written : results.gate->acceptances) {
    try {
      claims_.push_back({&written, read_acceptance(written.text)});
    } catch (InputError const& mistake) {
      claims_.push_back({&written, std::nullopt, mistake.what()});
    }
  }
}

bool Objections::names(Claim const& claim, Comparison const& comparison) const {
  auto const& side = claim.written->side;
  if (!claim.acceptance || (!side.empty() && side != comparison.candidate_side)) return false;
  auto const& glob = claim.acceptance->glob;
  return std::ranges::any_of(std::array{index_.baseline(comparison), index_.candidate(comparison)},
                             [&](Result const* result) {
                               return result != nullptr &&
                                      selects(glob, result->case_name, result->id);
                             });
}

std::vector<Objection> Objections::to(Comparison const& comparison) const {
  auto const* const result = index_.either(comparison);
  if (!compares_ || comparison.verdict == Verdict::failed || result == nullptr) return {};
  std::vector<Objection> objections;
  for (auto const& [metric, found] : all_verdicts(comparison)) {
    Objection objection{metric, found, fails_on(*result, found.verdict)};
    if (!objection.fails && !found.undecided) continue;
    for (auto const& claim : claims_) {
      if (!claim.acceptance || claim.acceptance->metric != metric || !names(claim, comparison))
        continue;
      objection.claims.push_back(&claim);
      if (std::visit([&](auto const& limit) { return allows(limit, objection); },
                     claim.acceptance->limit))
        objection.accepted_by = &claim;
    }
    objections.push_back(std::move(objection));
  }
  return objections;
}

}  // namespace benchdock::host
