// Formats times and verdicts as table cells.
#include "report/table_cells.hpp"

#include <algorithm>

#include "report/formatting.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {

Style style_of(Verdict verdict) {
  using enum Verdict;
  if (verdict < unsure) return Style::red;
  if (verdict == unsure) return Style::yellow;
  return is_gain(verdict) ? Style::green : Style::plain;
}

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

std::string command_memory(Result const& result) {
  return result.user_time_ns && result.peak_memory_bytes ? format_bytes(*result.peak_memory_bytes)
                                                         : "";
}

std::string latency_time(Result const& result, double Latency::* time) {
  return result.latency ? format_time(Nanoseconds(*result.latency.*time)) : "";
}

void add_function_rows(std::vector<FunctionLine> const& lines, std::size_t column,
                       std::vector<GridRow>& rows) {
  std::vector<GridRow> cells;
  cells.reserve(lines.size() + 1);
  cells.emplace_back();  // draw_grid takes the first row for a heading.
  for (auto const& [amount, function, place, note] : lines)
    cells.push_back({{amount, Style::plain, Align::right}, {function}, {place}, {note}});
  for (auto const& text : split(draw_grid(cells, false), '\n')) {
    if (!trim(text).empty()) rows.emplace_back(column).push_back({.text = text, .spills = true});
  }
}

GridRow advice_row(Comparison const& comparison, std::size_t column) {
  if (!comparison.ratio || comparison.message.empty()) return {};
  GridRow row(column);
  row.push_back({.text = "  " + comparison.message, .style = Style::dim, .spills = true});
  return row;
}

}  // namespace benchdock::host
