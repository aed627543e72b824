// A caveat takes the place of any advice, since further rounds would not lift it.
#include "analysis/verdict_message.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {

char const* caveat_words(Caveat caveat) {
  switch (caveat) {
    case Caveat::same_files:
      return "neither build has a part in this instance, so it ran against itself";
    case Caveat::starved:
      return "work has moved between its threads, and only idle cores can show the effect";
    case Caveat::failed_runs:
      return "the quicker command fails with a code that the other does not, so it may skip work";
    case Caveat::short_runs:
      return "it lacks the long run that finds rare costs; raise the budget, or lower --time";
    case Caveat::baseline_failed:
      return "the baseline failed in its long run, so rare costs are not counted";
    case Caveat::one_digit:
      return "its time is printed with one digit, which hides a change of over 10%; let the "
             "program "
             "print more, or do more work";
    case Caveat::one_layout:
      break;
  }
  return "possibly due to code layout";
}

namespace {

std::string advice_words(Advice const& advice) {
  auto const coarser =
      fmt::format("--threshold {:.0f}% would call it the same", std::ceil(100 * advice.threshold));
  if (!advice.processes) return "it is too noisy, or too near the threshold, to settle; " + coarser;
  return fmt::format(
      "{}--processes {} {} settle it, or {}",
      advice.layouts ? fmt::format("linking it in {} layouts and ", *advice.layouts) : "",
      *advice.processes, advice.is_a_guess ? "may" : "should", coarser);
}

std::string unsure_message(Decision const& decision, bool has_budget) {
  if (!decision.advice) {
    return has_budget ? "the budget left it no interval, so it could hide any change"
                      : "one worker gives no interval; use --processes 5";
  }
  auto const hidden = format_percent_bound(decision.could_hide.value_or(0));
  if (has_budget && decision.could_hide)
    return "within the budget, it could still hide a slowdown of " + hidden;
  return (decision.is_undecided ? "it could hide a slowdown of " + hidden + "; " : "") +
         advice_words(*decision.advice);
}

}  // namespace

std::string message_for(Decision const& decision, bool is_paired, bool has_budget) {
  std::vector<std::string> parts;
  std::ranges::transform(decision.caveats, std::back_inserter(parts), caveat_words);
  if (parts.empty() && decision.verdict == Verdict::unsure) {
    parts.push_back(is_paired ? unsure_message(decision, has_budget)
                    : decision.ratio.has_ends()
                        ? "compare the two builds themselves, so that they take turns"
                        : "one repetition gives no interval; save both runs with more, or compare "
                          "the two builds themselves");
  }
  return (decision.is_undecided ? "undecided: " : "") + join(parts, "; ");
}

std::string metric_message(Decision const& decision, bool has_ratio, bool is_paired,
                           std::string const& name) {
  if (decision.verdict != Verdict::unsure) return "";
  std::string const start = decision.is_undecided ? "undecided: " : "";
  if (!is_paired) return start + "compare the two builds themselves, so that they take turns";
  if (!decision.advice) return start + "too few workers give no interval; use --processes 5";
  if (!has_ratio) return start + "it varies between workers, and is too near 0 to settle";
  return fmt::format("{}it varies between workers; --metric {}={:.0f}% would call it the same",
                     start, name, std::ceil(100 * decision.advice->threshold));
}

}  // namespace benchdock::host
