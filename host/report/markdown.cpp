// Writes Markdown for a pull request comment: the summary, then what changed, with the rest folded
// away.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/summary.hpp"
#include "report/closing_line.hpp"
#include "report/explanations.hpp"
#include "report/formats.hpp"
#include "report/formatting.hpp"
#include "report/history_text.hpp"
#include "report/leaderboard_text.hpp"
#include "report/metric_text.hpp"
#include "report/outcomes.hpp"
#include "report/reach_text.hpp"
#include "report/warnings.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t comment_bytes = 64'000;  // GitHub takes 65,536 characters
constexpr std::size_t min_run_bytes = 8'000;

/// Returns the text as a code span that is safe inside a table cell. A code span is the only place
/// where GitHub creates no links, mentions or emoji.
std::string literal(std::string_view given) {
  constexpr std::size_t max_length = 300;
  if (trim(given).empty()) return "";
  std::string text;
  for (char const c : printable(given)) {
    bool const starts_character = (static_cast<unsigned char>(c) & 0xC0U) != 0x80U;
    if (text.size() >= max_length && starts_character) {
      text += "...";
      break;
    }
    // A bar is escaped. If it follows a backslash, a space goes between them, because parsers
    // disagree on whether `\\|` ends the cell.
    if (c == '|') text += text.ends_with('\\') ? " \\" : "\\";
    text += c;
  }
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) fence += '`';
  std::string const padding = fence.size() > 1 ? " " : "";
  return fence + padding + text + padding + fence;
}

std::string markdown_row(std::vector<std::string> const& cells) {
  return "| " + join(cells, " | ") + " |\n";
}

/// Returns the lines as more of a table cell.
std::string function_lines(std::vector<FunctionLine> const& lines) {
  std::string text;
  for (auto const& line : lines) text += "<br>" + literal(as_text(line));
  return text;
}

std::string time_with_details(Result const* result) {
  auto text = format_result_time(result);
  if (result == nullptr) return text;
  if (auto const usage = format_usage(*result); !usage.empty()) text += "<br>" + usage;
  return result->latency ? text + "<br>" + format_latency(*result->latency) : text;
}

struct Section {
  std::string title;
  std::string header;
  bool folded = false;
  std::vector<std::string> rows;
};

Section failures_section(Results const& run) {
  Section section{"Failed", "| instance | status | message |\n|---|---|---|\n"};
  for (auto const& result : run.results) {
    auto const add = [&](std::string const& status, std::string const& message) {
      section.rows.push_back(markdown_row({literal(full_name(result)), status, literal(message)}));
    };
    if (is_failure(result.status)) add(name_of(result.status), result.message);
    for (auto const& expectation : result.expectations) {
      if (!expectation.met) add("missed " + literal(expectation.name), expectation.message);
    }
  }
  return section;
}

Section findings_section(Results const& run) {
  Section section{"Steps", "| instance | change | commit | |\n|---|---|---|---|\n"};
  for (auto const& finding : findings_of(run))
    section.rows.push_back(markdown_row({literal(finding.id), literal(finding.change),
                                         literal(finding.commit) + function_lines(finding.causes),
                                         literal(finding.note)}));
  return section;
}

Section revisions_section(Results const& run) {
  Section section{"Revisions", "| side | commit |\n|---|---|\n", true};
  for (auto const& revision : run.context.revisions)
    section.rows.push_back(
        markdown_row({literal(revision.label), literal(format_revision(revision))}));
  return section;
}

Section warnings_section(Results const& run) {
  Section section{"Warnings"};
  for (auto const& warning : run_warnings(run)) {
    section.rows.push_back("- " + literal(warning) + "\n");
  }
  for (auto const& warning : result_warnings(run)) {
    section.rows.push_back(
        fmt::format("- {}{}: {}\n", literal(join(warning.names, ", ")),
                    warning.more > 0 ? fmt::format(" and {} more", warning.more) : "",
                    literal(std::string(warning.text))));
  }
  return section;
}

std::string markdown_verdict(Comparison const& comparison) {
  auto text = format_verdict(comparison);
  if (comparison.verdict < Verdict::unsure) text = "**" + text + "**";
  if (comparison.ratio && !comparison.paired) text += " unpaired";
  return comparison.message.empty() ? text : text + " " + literal(comparison.message);
}

/// Returns a row for each of the comparison's metrics, to follow its own.
std::string metric_rows(Comparison const& comparison) {
  std::string rows;
  for (auto const& line : metric_lines(comparison)) {
    auto const change =
        line.verdict && line.verdict < Verdict::unsure ? "**" + line.change + "**" : line.change;
    rows += markdown_row({"&emsp;" + literal(line.name), literal(line.baseline),
                          literal(line.candidate),
                          line.message.empty() ? change : change + " " + literal(line.message)});
  }
  return rows;
}

std::vector<Section> comparison_sections(Results const& run) {
  std::string const header = "| instance | baseline | candidate | verdict |\n|---|--:|--:|---|\n";
  Section changed{"Changed or unsure", header};
  Section same{"The same", header, true};
  ResultIndex const index(run);
  for (auto const* comparison : worst_first(run.comparisons)) {
    if (is_folded(*comparison)) continue;
    auto const side = run.sides.size() > 2 ? comparison->candidate_side : "";
    auto name = literal(full_name(comparison->candidate, side));
    if (comparison->has_change() && !comparison->reached_by.empty())
      name += "<br>" + literal(reached_by_line(comparison->reached_by));
    if (comparison->causes) name += function_lines(cause_lines(*comparison->causes));
    (comparison->worst_verdict() == Verdict::same && comparison->other_changes.empty() ? same
                                                                                       : changed)
        .rows.push_back(markdown_row({name, time_with_details(index.baseline(*comparison)),
                                      time_with_details(index.candidate(*comparison)),
                                      markdown_verdict(*comparison)}) +
                        metric_rows(*comparison));
  }
  return {changed, same};
}

Section results_section(Results const& run) {
  constexpr std::size_t max_unfolded = 30;
  Section section{"Results",
                  "| instance | time | items/s | rank | against the baseline |\n"
                  "|---|--:|--:|--:|---|\n"};
  for (auto const& outcome : outcomes_of(run)) {
    auto const& result = *outcome.result;
    if (outcome.is_absent || result.status != Status::ok) continue;
    auto const rate = result.per_second(result.items);
    auto rank = result.rank ? std::to_string(*result.rank) : "";
    if (result.tied_with_best.value_or(false) && result.rank != 1) rank += " (tied with the best)";
    if (result.pareto == true) rank += " (on the front)";
    auto time = time_with_details(&result);
    for (auto const& [name, value] : shown_metrics(result)) {
      if (value.threshold) time += "<br>" + literal(name + " " + format_metric(value));
    }
    auto const profile = result.profile ? function_lines(profile_lines(*result.profile)) : "";
    section.rows.push_back(
        markdown_row({literal(result.id) + profile, time, rate ? format_count(*rate) : "", rank,
                      outcome.comparison != nullptr ? markdown_verdict(*outcome.comparison) : ""}));
  }
  section.folded = section.rows.size() > max_unfolded;
  return section;
}

Section leaderboard_section(Results const& run) {
  Section section{"Leaderboard",
                  "| case | rank | variant | speed-up | worst | |\n|---|--:|---|---|---|---|\n"};
  for (auto const& board : leaderboard_texts(run)) {
    for (auto const& line : board.lines) {
      auto const title =
          &line == board.lines.data() ? literal(board.case_name + ", " + board.subtitle) : "";
      section.rows.push_back(markdown_row({title, line.rank, literal(line.row.variant),
                                           line.speedup, literal(line.worst), literal(line.note)}));
    }
  }
  return section;
}

Section sweeps_section(Results const& run) {
  Section section{"Growth", "", true};
  for (auto const& [title, lines] : sweep_notes(run))
    section.rows.push_back("- " + literal(title) + ": " + literal(join(lines, "; ")) + "\n");
  return section;
}

Section skipped_section(Results const& run) {
  Section section{"Skipped", "| instance | why |\n|---|---|\n", true};
  for (auto const& result : run.results) {
    if (result.status != Status::skipped) continue;
    section.rows.push_back(markdown_row({literal(full_name(result)), literal(result.message)}));
  }
  return section;
}

/// Returns the section's Markdown, with as many of its rows as fit in `room` bytes.
std::string section_text(Section const& section, std::size_t room) {
  if (section.rows.empty()) return "";
  std::string rows;
  std::size_t shown = 0;
  while (shown < section.rows.size() && rows.size() + section.rows[shown].size() <= room) {
    rows += section.rows[shown++];
  }
  auto body = shown > 0 ? section.header + rows + "\n" : "";
  if (shown < section.rows.size()) {
    body += fmt::format("{} more are in the results file.\n\n", section.rows.size() - shown);
  }
  auto const title = fmt::format("{} ({})", section.title, section.rows.size());
  return section.folded ? "<details><summary>" + title + "</summary>\n\n" + body + "</details>\n\n"
                        : "**" + title + "**\n\n" + body;
}

std::string run_comment(Results const& run, std::size_t room) {
  constexpr std::size_t frame_bytes = 300;  // for a section's title and header
  auto sections =
      run.mode == Mode::compare ? comparison_sections(run) : std::vector{results_section(run)};
  sections.insert(sections.begin(), failures_section(run));
  sections.insert(sections.end() - 1, warnings_section(run));
  sections.push_back(sweeps_section(run));
  sections.push_back(skipped_section(run));
  sections.insert(sections.begin(), leaderboard_section(run));
  if (run.bisection) sections.insert(sections.begin(), findings_section(run));
  if (!run.context.revisions.empty()) sections.push_back(revisions_section(run));

  auto text = "### " + closing_line(run) + "\n\n";
  if (auto const line = unchanged_line(run); !line.empty()) text += line + ".\n\n";
  if (auto const line = not_benchmarked_line(run); !line.empty()) text += literal(line) + "\n\n";
  auto const footer = literal(format_run_title(run.context)) + "\n";
  room -= text.size() + footer.size() + sections.size() * frame_bytes;
  for (auto const& section : sections) {
    // A section may take only three quarters of the room, so that later sections get some too.
    auto const part = section_text(section, room / 4 * 3);
    room -= std::min(room, part.size());
    text += part;
  }
  return text + footer;
}

}  // namespace

std::string render_markdown(std::span<Results const> runs) {
  auto const shown = std::min(runs.size(), comment_bytes / min_run_bytes);
  std::vector<std::string> parts;
  for (auto const& run : runs.last(shown)) parts.push_back(run_comment(run, comment_bytes / shown));
  if (shown < runs.size()) {
    parts.push_back("Left out: the first " + count_of(runs.size() - shown, "file") + ".\n");
  }
  return join(parts, "\n");
}

}  // namespace benchdock::host
