// What belongs to a row, such as a metric or a cause, follows it in indented rows of its own.
#include "report/markdown/sections.hpp"

#include <fmt/format.h>

#include <span>

#include "model/acceptance.hpp"
#include "report/explanations.hpp"
#include "report/formatting.hpp"
#include "report/gate_text.hpp"
#include "report/history_text.hpp"
#include "report/leaderboard_text.hpp"
#include "report/metric_text.hpp"
#include "report/outcomes.hpp"
#include "report/reach_text.hpp"
#include "report/warnings.hpp"
#include "report/winners_text.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

std::string indented_row(std::string const& text) {
  return markdown_row({"&emsp;" + literal(text)});
}

std::string function_rows(std::span<FunctionLine const> lines) {
  std::string rows;
  for (auto const& line : lines) rows += indented_row(as_text(line));
  return rows;
}

std::string time_with_details(Result const* result) {
  auto text = format_result_time(result);
  if (result == nullptr) return text;
  if (auto const usage = format_usage(*result); !usage.empty()) text += "<br>" + usage;
  return result->latency ? text + "<br>" + format_latency(*result->latency) : text;
}

std::string markdown_verdict(Comparison const& comparison) {
  auto text = format_verdict(comparison);
  if (comparison.verdict < Verdict::unsure) text = "**" + text + "**";
  if (comparison.ratio && !comparison.paired) text += " unpaired";
  return comparison.message.empty() ? text : text + " " + literal(comparison.message);
}

std::string metric_rows(Comparison const& comparison, Detail detail) {
  std::string rows;
  for (auto const& line : metric_lines(comparison)) {
    if (detail == Detail::brief && line.verdict.value_or(Verdict::same) >= Verdict::same) continue;
    auto const change =
        line.verdict && line.verdict < Verdict::unsure ? "**" + line.change + "**" : line.change;
    rows += markdown_row({"&emsp;" + literal(line.name), literal(line.baseline),
                          literal(line.candidate),
                          line.message.empty() ? change : change + " " + literal(line.message)});
  }
  return rows;
}

std::string cause_rows(Comparison const& comparison, Detail detail) {
  auto reached = comparison.has_change() && !comparison.reached_by.empty()
                     ? indented_row(reached_by_line(comparison.reached_by))
                     : "";
  if (!comparison.causes) return reached;
  auto const lines = cause_lines(*comparison.causes);
  return detail == Detail::brief ? function_rows(std::span(lines).first(1))
                                 : reached + function_rows(lines);
}

}  // namespace

Section comparisons_section(std::string title, Results const& run,
                            std::vector<Comparison const*> const& comparisons, Detail detail) {
  Section section{std::move(title),
                  "| instance | baseline | candidate | verdict |\n|---|--:|--:|---|\n"};
  ResultIndex const index(run);
  auto const time = detail == Detail::brief ? format_result_time : time_with_details;
  for (auto const* const comparison : comparisons) {
    auto const side = run.sides.size() > 2 ? comparison->candidate_side : "";
    auto verdict = markdown_verdict(*comparison);
    for (auto const& mark : gate_marks(run, index, *comparison)) verdict += " " + literal(mark);
    section.rows.push_back(markdown_row({literal(full_name(comparison->candidate, side)),
                                         time(index.baseline(*comparison)),
                                         time(index.candidate(*comparison)), verdict}) +
                           metric_rows(*comparison, detail) + cause_rows(*comparison, detail));
  }
  return section;
}

Section remarks_section(Results const& run) {
  Section section{"About the gate"};
  for (auto const& remark : gate_remarks(run.gate.value_or(Gate{})))
    section.rows.push_back("- " + literal(remark) + "\n");
  return section;
}

Section trailers_section(Results const& run) {
  // Each line starts with the trailer's key, so none can end the block.
  Section section{.title = trailers_title, .header = "```text\n", .footer = "```\n"};
  if (!run.gate) return section;
  for (auto const& trailer : run.gate->trailers) {
    if (trailer.starts_with(trailer_key)) section.rows.push_back(printable(trailer) + "\n");
  }
  return section;
}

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
                                         literal(finding.commit), literal(finding.note)}) +
                           function_rows(finding.causes));
  return section;
}

Section movements_section(Results const& run) {
  Section section{"What has moved", "| instance | ratio | over |\n|---|---|---|\n"};
  for (auto const& [name, change, range] : movements_of(run))
    section.rows.push_back(markdown_row({literal(name), change, literal(range)}));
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
  Section section{"Warnings", "", true};
  for (auto const& warning : run_warnings(run)) {
    section.rows.push_back("- " + literal(without_advice(warning)) + "\n");
  }
  for (auto const& warning : result_warnings(run)) {
    section.rows.push_back(
        fmt::format("- {}{}: {}\n", literal(join(warning.names, ", ")),
                    warning.more > 0 ? fmt::format(" and {} more", warning.more) : "",
                    literal(without_advice(warning.text))));
  }
  return section;
}

Section results_section(Results const& run) {
  constexpr std::size_t max_unfolded = 30;
  Section section{"Results",
                  "| instance | time | items/s | rank | against the baseline |\n"
                  "|---|--:|--:|--:|---|\n"};
  for (auto const& outcome : outcomes_of(run)) {
    auto const& result = *outcome.result;
    if (outcome.is_absent || result.status != Status::ok || result.finalist == false) continue;
    auto const rate = result.per_second(result.items);
    auto rank = result.rank ? std::to_string(*result.rank) : "";
    if (result.tied_with_best.value_or(false) && result.rank != 1) rank += " (tied with the best)";
    if (result.pareto == true) rank += " (on the front)";
    auto time = time_with_details(&result);
    for (auto const& [name, value] : shown_metrics(result)) {
      if (value.threshold) time += "<br>" + literal(name + " " + format_metric(value));
    }
    section.rows.push_back(
        markdown_row({literal(result.id), time, rate ? format_count(*rate) : "", rank,
                      outcome.comparison != nullptr ? markdown_verdict(*outcome.comparison) : ""}));
    if (result.profile) section.rows.back() += function_rows(profile_lines(*result.profile));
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

Section winners_section(Results const& run) {
  Section section{"Winners", markdown_row({winner_titles.begin(), winner_titles.end()}) +
                                 "|---|---|--:|--:|---|---|\n"};
  for (auto const& text : winners_texts(run)) {
    for (auto const& line : text.lines) {
      section.rows.push_back(markdown_row({literal(line.group), literal(line.variant), line.time,
                                           line.rate, line.share, literal(line.note)}));
    }
    if (!text.single_choice.empty()) section.rows.back() += indented_row(text.single_choice);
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

}  // namespace benchdock::host
