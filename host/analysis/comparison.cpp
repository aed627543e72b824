// Gives a comparison its verdict, from the statuses of its two results or from their ratio.
#include "analysis/comparison.hpp"

#include <fmt/format.h>

#include "analysis/verdict_message.hpp"

namespace benchdock::host {
namespace {

bool is_skipped(Result const* result) {
  return result != nullptr && result->status == Status::skipped;
}

std::string status_text(char const* role, Result const& result) {
  return fmt::format("{}{}: {}", role, name_of(result.status), result.message);
}

}  // namespace

bool is_worth_comparing(Result const* baseline, Result const* candidate) {
  return (baseline != nullptr || candidate != nullptr) &&
         !(is_skipped(baseline) && is_skipped(candidate));
}

Comparison compare_statuses(Result const* baseline, Result const* candidate, double threshold) {
  Comparison comparison{.baseline = (baseline != nullptr ? baseline : candidate)->id,
                        .candidate = (candidate != nullptr ? candidate : baseline)->id,
                        .threshold = threshold};
  auto const conclude = [&](Verdict verdict, std::string message) {
    comparison.verdict = verdict;
    comparison.message = std::move(message);
    return comparison;
  };
  if (candidate == nullptr) return conclude(Verdict::removed, "only the baseline has it");
  if (is_failure(candidate->status)) return conclude(Verdict::failed, status_text("", *candidate));
  if (baseline == nullptr) return conclude(Verdict::added, "the baseline does not have it");
  if (is_skipped(candidate)) return conclude(Verdict::removed, status_text("now ", *candidate));
  if (is_skipped(baseline))
    return conclude(Verdict::added, status_text("the baseline is ", *baseline));
  if (is_failure(baseline->status))
    return conclude(Verdict::failed, status_text("on the baseline, ", *baseline));
  return conclude(Verdict::unsure, "there is no time to compare");
}

void judge_ratio(Evidence const& evidence, Policy const& policy, bool has_budget,
                 Comparison& comparison) {
  auto const decision = decide(evidence, policy);
  comparison.ratio = decision.ratio;
  comparison.verdict = decision.verdict;
  comparison.caveats = decision.caveats;
  if (policy.is_gate || has_budget) comparison.could_hide = decision.could_hide;
  comparison.undecided = decision.is_undecided;
  comparison.message = message_for(decision, evidence.paired, has_budget);
}

bool is_behind(Interval const& time, Interval const& best, double threshold) {
  auto const ratio = time.estimate / best.estimate;
  auto const factor = std::exp(std::hypot(time.log_half_width(), best.log_half_width()));
  return decide({.ratio = estimate_behind({ratio, ratio / factor, ratio * factor})}, {threshold})
      .is_behind;
}

}  // namespace benchdock::host
