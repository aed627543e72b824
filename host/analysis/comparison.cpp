// Gives a comparison its verdict, from the statuses of its two results or from their ratio.
#include "analysis/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/quantity.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

bool is_skipped(Result const* result) {
  return result != nullptr && result->status == Status::skipped;
}

std::string status_text(char const* role, Result const& result) {
  return fmt::format("{}{}: {}", role, name_of(result.status), result.message);
}

/// Returns advice for an `unsure` verdict: what the user can change to get a definite one.
std::string what_would_settle(Estimate const& ratio, Policy const& policy, Seconds time,
                              Comparison const& comparison) {
  if (ratio.degrees_of_freedom == 0) return "one worker gives no interval; use --processes 5";
  auto const reach = std::max(1 - comparison.ratio->low, comparison.ratio->high - 1);
  auto const coarser =
      fmt::format("--threshold {:.0f}% would call it the same", std::ceil(100 * reach));
  auto const effort = effort_to_settle(ratio, policy);
  if (effort > 64) {
    return (comparison.ratio->relative_half_width() > 2 * comparison.threshold
                ? "it is too noisy to settle at this threshold; "
                : "it lies too near the threshold to settle; ") +
           coarser;
  }
  auto const longer = time * std::exp2(std::ceil(std::log2(std::max(2 * effort, 2.0))));
  return fmt::format("--time {} should settle it, or {}", duration_text(longer), coarser);
}

char const* words_for(Caveat caveat) {
  switch (caveat) {
    case Caveat::same_files:
      return "neither build has a part in this instance, so it ran against itself";
    case Caveat::starved:
      return "work has moved between its threads, and only idle cores can show the effect";
    case Caveat::short_runs:
      return "it is slower in a longer loop";
    case Caveat::one_layout:
      break;
  }
  return "possibly due to code layout";
}

std::string message_for(Evidence const& evidence, Decision const& decision, Policy const& policy,
                        Seconds time, Comparison const& comparison) {
  if (!decision.caveats.empty()) return words_for(decision.caveats.front());
  if (decision.verdict != Verdict::unsure) return "";
  if (evidence.paired) return what_would_settle(evidence.ratio, policy, time, comparison);
  return decision.ratio.has_ends()
             ? "compare the two builds themselves, so that they take turns"
             : "one repetition gives no interval; save both runs with more, or compare the two "
               "builds themselves";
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

void judge_ratio(Evidence const& evidence, Policy const& policy, Seconds time,
                 Comparison& comparison) {
  auto const decision = decide(evidence, policy);
  comparison.ratio = decision.ratio;
  comparison.verdict = decision.verdict;
  comparison.caveats = decision.caveats;
  comparison.same_files = std::ranges::count(decision.caveats, Caveat::same_files) > 0;
  comparison.may_be_layout = std::ranges::count(decision.caveats, Caveat::one_layout) > 0;
  comparison.message = message_for(evidence, decision, policy, time, comparison);
}

void note_what_could_hide(Comparison& comparison) {
  if (comparison.verdict != Verdict::unsure || !comparison.ratio) return;
  if (!comparison.ratio->has_ends()) {
    comparison.message = "the budget left it no interval, so it could hide any change";
    return;
  }
  // A verdict that was withdrawn for another reason keeps that reason.
  if (lies_within(*comparison.ratio, comparison.threshold) || comparison.ratio->high <= 1) return;
  comparison.could_hide = comparison.ratio->high - 1;
  comparison.message = "within the budget, it could still hide a slowdown of " +
                       format_percent_bound(*comparison.could_hide);
}

}  // namespace benchdock::host
