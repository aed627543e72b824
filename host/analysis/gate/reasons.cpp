// Each reason stands alone, since a results file lists them apart from the comparisons.
#include "analysis/gate/reasons.hpp"

#include <fmt/format.h>

#include "support/escape.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// A suggested limit allows this many times the largest loss that was measured.
constexpr double room_for_noise = 1.2;

double round_up_to_two_digits(double number) {
  auto const step = std::pow(10, std::floor(std::log10(number)) - 1);
  return tidy_decimal(std::ceil(tidy_decimal(number / step)) * step);
}

std::optional<std::string> limit_for(Objection const& objection) {
  auto const& found = objection.found;
  if (found.verdict != Verdict::slower && found.verdict != Verdict::worse)
    return name_of(found.verdict);
  if (auto const loss = objection.loss()) {
    auto const most = loss->has_ends() ? loss->high : loss->estimate;
    if (!(most > 1) || std::isinf(most)) return std::nullopt;
    return plain_decimal(tidy_decimal(1 + round_up_to_two_digits((most - 1) * room_for_noise))) +
           "x";
  }
  auto const before = found.values.baseline.value_or(NAN);
  auto const after = found.values.candidate.value_or(NAN);
  if (!std::isfinite(before) || !std::isfinite(after) || before == after) return std::nullopt;
  if (after == std::floor(after)) return plain_decimal(after);
  auto const change = round_up_to_two_digits(std::abs(after - before) * room_for_noise);
  return plain_decimal(tidy_decimal(before + std::copysign(change, after - before)));
}

std::string change_in(Objection const& objection) {
  auto const& found = objection.found;
  std::string verdict = name_of(found.verdict);
  if (!objection.fails) return "undecided";
  auto const loss = objection.loss();
  if (!is_change(found.verdict) || !loss) return verdict;
  return fmt::format("{} {}, and its threshold is {}",
                     format_percent(std::max(loss->estimate, 1 / loss->estimate) - 1), verdict,
                     percent_text(found.threshold));
}

}  // namespace

std::string reason_for_failure(Result const& result) {
  return fmt::format("{}{} has failed ({}): {}", result.id,
                     result.side.empty() ? "" : " in " + result.side, name_of(result.status),
                     first_line(result.message));
}

std::string reason_for(Objection const& objection, Comparison const& comparison, bool names_side) {
  auto text = objection.metric == time_name ? "" : "the " + objection.metric + " of ";
  text += comparison.candidate + (names_side ? " in " + comparison.candidate_side : "") + " is " +
          change_in(objection);
  // The message of a comparison that is undecided begins by saying so.
  auto const message = first_line(objection.found.message);
  if (!is_change(objection.found.verdict) && !message.empty())
    text += message.starts_with("undecided:") ? message.substr(message.find(':')) : ": " + message;
  if (!objection.claims.empty())
    text += "; " + quote_claim(*objection.claims.back()) + " does not allow for that";
  return text;
}

std::optional<std::string> trailer_for(Objection const& objection, Comparison const& comparison) {
  auto const limit = objection.fails ? limit_for(objection) : std::nullopt;
  if (!limit) return std::nullopt;
  return fmt::format("{}: {} {}{} REASON", trailer_key, comparison.candidate,
                     objection.metric == time_name ? "" : objection.metric + "=", *limit);
}

std::string quote_claim(Claim const& claim) {
  auto const& [text, commit, side] = *claim.written;
  return commit.empty() ? "the acceptance " + in_quotes(text)
                        : "the trailer " + in_quotes(text) + " of " + short_commit(commit);
}

}  // namespace benchdock::host
