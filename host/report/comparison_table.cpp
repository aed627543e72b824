// Draws the table of `compare`, with the worst verdicts first.
#include <fmt/format.h>

#include <map>
#include <set>
#include <span>
#include <utility>

#include "analysis/summary.hpp"
#include "report/formatting.hpp"
#include "report/gate_text.hpp"
#include "report/metric_text.hpp"
#include "report/reach_text.hpp"
#include "report/table_cells.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Cell title_cell(std::string text, Align align = Align::left) {
  return {std::move(text), Style::dim, align};
}

/// Appends a row with a figure of both sides, if both have it.
template <class Figure>
void add_figure_row(char const* title, Result const* baseline, Result const* candidate,
                    Figure const& figure, std::vector<GridRow>& rows) {
  if (baseline == nullptr || candidate == nullptr || figure(*baseline).empty() ||
      figure(*candidate).empty())
    return;
  rows.push_back({title_cell(title), title_cell(figure(*baseline), Align::right),
                  title_cell(figure(*candidate), Align::right)});
}

void add_figure_rows(Comparison const& comparison, ResultIndex const& index,
                     std::vector<GridRow>& rows) {
  auto const* const baseline = index.baseline(comparison);
  auto const* const candidate = index.candidate(comparison);
  auto const has_own_row = [&](char const* metric) {
    return find_named(comparison.metrics, metric) != nullptr ||
           find_named(comparison.other_changes, metric) != nullptr;
  };
  if (!has_own_row("peak_memory"))
    add_figure_row("  peak memory", baseline, candidate, command_memory, rows);
  for (auto const& [title, time] : {std::pair{"  median", &Latency::median_ns},
                                    {"  p99", &Latency::p99_ns},
                                    {"  worst", &Latency::worst_ns}}) {
    if (time == &Latency::p99_ns && has_own_row("p99")) continue;
    add_figure_row(
        title, baseline, candidate,
        [member = time](Result const& of) { return latency_time(of, member); }, rows);
  }
}

/// With three sides or more, there is one column for both values.
void add_metric_rows(Comparison const& comparison, std::size_t column, std::vector<GridRow>& rows) {
  for (auto const& line : metric_lines(comparison)) {
    auto const style = line.verdict == Verdict::same ? Style::dim : Style::plain;
    auto& row = rows.emplace_back(column);
    row.push_back({"  " + line.name, style});
    if (column == 0) row.push_back({line.baseline, style, Align::right});
    row.push_back({column == 0 ? line.candidate : line.baseline + " -> " + line.candidate, style,
                   Align::right});
    row.push_back(
        {line.change, line.verdict && style != Style::dim ? style_of(*line.verdict) : style});
    if (!line.message.empty())
      rows.emplace_back(column).push_back({"    " + line.message, Style::dim, Align::left, true});
  }
}

void add_mark_rows(std::vector<std::string> const& marks, std::size_t column,
                   std::vector<GridRow>& rows) {
  for (auto const& mark : marks)
    rows.emplace_back(column).push_back({"  " + mark, Style::plain, Align::left, true});
}

void add_cause_rows(Comparison const& comparison, std::size_t column, std::vector<GridRow>& rows) {
  if (comparison.has_change() && !comparison.reached_by.empty())
    rows.emplace_back(column).push_back(
        {"  " + reached_by_line(comparison.reached_by), Style::dim, Align::left, true});
  if (comparison.causes) add_function_rows(cause_lines(*comparison.causes), column, rows);
}

/// Returns the rows for a comparison of two sides: one for each instance, with both times.
std::vector<GridRow> two_side_rows(Results const& run, ResultIndex const& index) {
  auto const sides =
      run.sides.size() == 2 ? run.sides : std::vector<std::string>{"baseline", "candidate"};
  std::vector<GridRow> rows{{title_cell("instance"), title_cell(sides[0], Align::right),
                             title_cell(sides[1], Align::right), title_cell("verdict")}};
  for (auto const* comparison : worst_first(run.comparisons)) {
    if (is_folded(*comparison)) continue;
    rows.push_back({{comparison->candidate},
                    time_cell(index.baseline(*comparison)),
                    time_cell(index.candidate(*comparison)),
                    verdict_cell(*comparison)});
    add_mark_rows(gate_marks(run, index, *comparison), 0, rows);
    add_figure_rows(*comparison, index, rows);
    rows.push_back(advice_row(*comparison, 0));
    add_metric_rows(*comparison, 0, rows);
    add_cause_rows(*comparison, 0, rows);
  }
  return rows;
}

/// Returns the rows for three sides or more: one for each side of each instance. Instances are
/// ordered by their worst verdict.
std::vector<GridRow> many_side_rows(Results const& run, ResultIndex const& index) {
  std::map<std::string_view, std::vector<Comparison const*>> by_instance;
  for (auto const& comparison : run.comparisons) {
    by_instance[comparison.baseline].push_back(&comparison);
  }
  for (auto const& id : unchanged_instances(run)) by_instance.erase(id);
  std::vector<GridRow> rows{{title_cell("instance"), title_cell("side"),
                             title_cell("time", Align::right),
                             title_cell("against " + run.sides.front())}};
  for (auto const* worst : worst_first(run.comparisons)) {
    auto const instance = by_instance.extract(worst->baseline);
    if (instance.empty()) continue;
    rows.push_back({{worst->baseline}, {worst->baseline_side}, time_cell(index.baseline(*worst))});
    for (auto const* comparison : instance.mapped()) {
      rows.push_back({{},
                      {comparison->candidate_side},
                      comparison->verdict == Verdict::unchanged
                          ? Cell{}
                          : time_cell(index.candidate(*comparison)),
                      verdict_cell(*comparison)});
      add_mark_rows(gate_marks(run, index, *comparison), 1, rows);
      rows.push_back(advice_row(*comparison, 1));
      add_metric_rows(*comparison, 1, rows);
      add_cause_rows(*comparison, 1, rows);
    }
  }
  Cell title{"geometric mean", Style::bold};
  for (auto const& side : std::span(run.sides).subspan(1)) {
    if (auto const mean = geometric_mean(run.comparisons, side)) {
      rows.push_back({std::exchange(title, {}), {side}, {}, {format_factor(*mean)}});
    }
  }
  return rows;
}

/// Returns the rows for results that are in no comparison, such as instances that every side skips.
std::vector<GridRow> uncompared_rows(Results const& run, ResultIndex const& index) {
  std::set<Result const*> compared;
  for (auto const& comparison : run.comparisons) {
    compared.insert({index.baseline(comparison), index.candidate(comparison)});
  }
  std::vector<GridRow> rows{{title_cell("not compared")}};
  for (auto const& result : run.results) {
    if (compared.contains(&result)) continue;
    auto const outcome = result.time_ns ? format_result_time(&result) : format_status(result);
    rows.push_back({{full_name(result)}, {split(outcome, '\n').front()}});
  }
  return rows;
}

}  // namespace

std::string comparison_table(Results const& run, bool colour) {
  ResultIndex const index(run);
  std::string text;
  for (auto const& rows :
       {run.sides.size() > 2 ? many_side_rows(run, index) : two_side_rows(run, index),
        uncompared_rows(run, index)}) {
    if (rows.size() > 1) text += draw_grid(rows, colour) + "\n";
  }
  for (auto const& line : {unchanged_line(run), not_benchmarked_line(run)}) {
    if (!line.empty()) text += printable(line) + "\n\n";
  }
  return text;
}

}  // namespace benchdock::host
