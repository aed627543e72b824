// The report for a terminal: the gate's outcome, the tables, what went wrong, and the closing line.
#include <fmt/format.h>

#include "report/closing_line.hpp"
#include "report/formats.hpp"
#include "report/formatting.hpp"
#include "report/gate_text.hpp"
#include "report/history_text.hpp"
#include "report/leaderboard_text.hpp"
#include "report/table_cells.hpp"
#include "report/warnings.hpp"
#include "report/winners_text.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns the first few items as indented lines. The results file has them all.
std::string first_lines(std::vector<std::string> const& items, std::size_t count) {
  std::string text;
  for (auto const& item : std::span(items).first(std::min(count, items.size())))
    text += "  " + printable(item) + "\n";
  return items.size() > count ? text + fmt::format("  and {} more\n", items.size() - count) : text;
}

std::string gate_opening(Results const& run, bool colour) {
  auto const* const gate = concluded_gate(run);
  if (gate == nullptr) return "";
  auto const style = gate->outcome == GateOutcome::passed   ? Style::green
                     : gate->outcome == GateOutcome::failed ? Style::red
                                                            : Style::yellow;
  return paint(gate_line(run), style, colour) + "\n" + first_lines(gate->reasons, 5) +
         first_lines(gate_remarks(*gate), 20) + "\n";
}

std::string trailer_notes(Results const& run) {
  if (!run.gate || run.gate->trailers.empty()) return "";
  return trailers_title + (":\n" + first_lines(run.gate->trailers, 100)) + "\n";
}

/// Returns the details of each failure that has more to say than fits in its table row. A variant
/// on a leaderboard gets them only for the failure that is named there.
std::string failure_notes(Results const& run, std::vector<LeaderboardText> const& boards,
                          bool colour) {
  std::map<std::pair<std::string, std::string>, std::string_view> named;
  for (auto const& board : boards) {
    for (auto const& line : board.lines)
      named[{board.case_name, line.row.variant}] = line.row.worst;
  }
  // Tuning has no leaderboard, so there it is the variant's first failure.
  for (auto const& result : run.results) {
    if (result.finalist && is_failure(result.status))
      named.try_emplace({shown_case(result), variant_of(result)}, result.id);
  }
  std::string text;
  for (auto const& result : run.results) {
    if (!is_failure(result.status)) continue;
    auto const found = named.find({shown_case(result), variant_of(result)});
    if (found != named.end() && found->second != result.id) continue;
    auto const message = split(format_status(result), '\n');
    auto lines = fault_lines(result);
    if (lines.empty() && message.size() == 1 && run.mode != Mode::compare) continue;
    lines.insert(lines.begin(), message.begin(), message.end());
    text += paint(full_name(result), Style::red, colour) + "\n";
    for (auto const& line : lines) text += "  " + printable_lines(line) + "\n";
    text += "\n";
  }
  return text;
}

/// Returns the warnings. A warning that several instances share is printed once, with their names.
std::string warning_notes(Results const& run, bool colour) {
  std::string text;
  auto const warn = [&](std::string_view warning) {
    text += paint("warning:", Style::yellow, colour) + " " +
            printable(without_cache_paths(std::string(warning))) + "\n";
  };
  for (auto const& warning : run_warnings(run)) warn(warning);
  for (auto const& warning : result_warnings(run)) {
    warn(warning.text);
    for (auto const& name : warning.names) text += "  in " + printable(name) + "\n";
    if (warning.more > 0) text += fmt::format("  and {} more\n", warning.more);
  }
  return text;
}

std::string expectation_notes(Results const& run, bool colour) {
  std::string text;
  for (auto const& result : run.results) {
    for (auto const& expectation : result.expectations) {
      if (expectation.met) continue;
      text += paint("missed " + expectation.name + ":", Style::red, colour) + " " +
              printable(full_name(result) + ": " + expectation.message) + "\n";
    }
  }
  return text;
}

std::string sweeps_text(Results const& run, bool colour) {
  std::string text;
  for (auto const& [title, lines] : sweep_notes(run)) {
    text += paint(title, Style::bold, colour) + "\n";
    for (auto const& line : lines) text += "  " + printable(line) + "\n";
  }
  return text.empty() ? "" : text + "\n";
}

std::string leaderboard_tables(std::vector<LeaderboardText> const& boards, bool colour) {
  std::string text;
  for (auto const& board : boards) {
    std::vector<GridRow> rows{{{"rank", Style::dim, Align::right},
                               {"variant", Style::dim},
                               {"speed-up", Style::dim},
                               {"worst", Style::dim}}};
    for (auto const& line : board.lines) {
      auto& row = rows.emplace_back(
          GridRow{{line.rank, Style::plain, Align::right},
                  {line.row.variant, line.row.rank == 1 ? Style::bold : Style::plain}});
      if (line.row.speedup) row.insert(row.end(), {{line.speedup}, {line.worst}});
      if (!line.note.empty())
        row.push_back(
            {line.note, is_failure(line.row.status) ? Style::red : Style::dim, Align::left, true});
    }
    text += paint("leaderboard of " + board.case_name, Style::bold, colour) + "   " +
            printable(board.subtitle) + "\n" + draw_grid(rows, colour) + "\n";
  }
  return text;
}

std::string winners_tables(Results const& run, bool colour) {
  std::string text;
  for (auto const& [case_name, lines, single_choice] : winners_texts(run)) {
    std::vector<GridRow> rows(1);
    for (char const* const title : winner_titles) rows[0].push_back({title, Style::dim});
    for (auto const& line : lines) {
      rows.push_back({{line.shape},
                      {line.variant, Style::bold},
                      {line.time, Style::plain, Align::right},
                      {line.rate, Style::plain, Align::right},
                      {line.share},
                      {line.note, Style::dim}});
    }
    text += paint("winners of " + case_name, Style::bold, colour) + "\n" + draw_grid(rows, colour);
    text += (single_choice.empty() ? "" : "  " + printable(single_choice) + "\n") + "\n";
  }
  return text;
}

std::string revisions_table(Results const& run, bool colour) {
  std::vector<GridRow> rows;
  rows.reserve(run.context.revisions.size());
  for (auto const& revision : run.context.revisions)
    rows.push_back({{revision.label, Style::bold}, {format_revision(revision), Style::dim}});
  if (rows.size() == 1)
    return paint(rows[0][0].text + ": " + rows[0][1].text, Style::dim, colour) + "\n\n";
  return rows.empty() ? "" : draw_grid(rows, colour) + "\n";
}

std::string findings_table(Results const& run, bool colour) {
  std::vector<GridRow> rows{
      {{"instance", Style::dim}, {"change", Style::dim}, {"commit", Style::dim}}};
  for (auto const& finding : findings_of(run)) {
    rows.push_back({{finding.id},
                    {finding.change, is_gain(finding.verdict) ? Style::green : Style::red},
                    {finding.commit}});
    if (!finding.note.empty()) rows.push_back({{}, {finding.note, Style::dim, Align::left, true}});
    add_function_rows(finding.causes, 0, rows);
  }
  return rows.size() > 1 ? draw_grid(rows, colour) + "\n" : "";
}

std::string movements_table(Results const& run, Timeline const& timeline, bool colour) {
  constexpr std::size_t max_rows = 20;
  auto const movements = movements_of(run);
  std::vector<GridRow> rows{
      {{"instance", Style::dim}, {"has moved", Style::dim}, {"over", Style::dim}}};
  for (auto const& [name, change, range] :
       std::span(movements).first(std::min(max_rows, movements.size())))
    rows.push_back({{name}, {change}, {range, Style::dim}});
  if (movements.size() > max_rows)
    rows.push_back({{fmt::format("and {} more", movements.size() - max_rows), Style::dim}});
  return paint(links_summary(timeline), Style::dim, colour) + "\n\n" +
         (movements.empty() ? "" : draw_grid(rows, colour) + "\n");
}

}  // namespace

std::string render_table(Results const& run, bool colour) {
  auto text =
      gate_opening(run, colour) + revisions_table(run, colour) + winners_tables(run, colour);
  text += run.timeline                ? movements_table(run, *run.timeline, colour)
          : run.mode == Mode::compare ? comparison_table(run, colour)
                                      : case_tables(run, colour);
  auto const boards = leaderboard_texts(run);
  text += sweeps_text(run, colour) + failure_notes(run, boards, colour);
  auto const notes = warning_notes(run, colour) + expectation_notes(run, colour);
  if (!notes.empty()) text += notes + "\n";
  text += trailer_notes(run) + leaderboard_tables(boards, colour);
  return text + findings_table(run, colour) + paint(closing_line(run), Style::bold, colour) + "\n";
}

}  // namespace benchdock::host
