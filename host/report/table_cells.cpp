// Formats times and verdicts as table cells.
#include "report/table_cells.hpp"

#include <algorithm>

#include "report/formatting.hpp"

namespace benchdock::host {
namespace {

Style style_of(Verdict verdict) {
  using enum Verdict;
  if (verdict == failed || verdict == slower || verdict == removed) return Style::red;
  if (verdict == unsure) return Style::yellow;
  return verdict == faster ? Style::green : Style::plain;
}

}  // namespace

Cell time_cell(Result const* result) {
  constexpr std::size_t spread_width = std::string_view("0.6%").size();
  auto text = format_result_time(result);
  if (auto const sign = text.find("± "); sign != std::string::npos) {
    auto const spread = text.find(' ', sign) + 1;
    text.insert(spread, spread_width - std::min(spread_width, text.size() - spread), ' ');
  }
  bool const failed = result != nullptr && is_failure(result->status);
  return {text, failed ? Style::red : Style::plain, Align::right};
}

Cell verdict_cell(Comparison const& comparison) {
  auto shown = comparison;
  if (shown.ratio) shown.message.clear();
  return {format_full_verdict(shown), style_of(shown.verdict)};
}

GridRow advice_row(Comparison const& comparison, std::size_t column) {
  if (!comparison.ratio || comparison.message.empty()) return {};
  GridRow row(column);
  row.push_back({.text = "  " + comparison.message, .style = Style::dim, .spills = true});
  return row;
}

}  // namespace benchdock::host
