// Chooses the writer for a format.
#include "report/report.hpp"

#include "analysis/history/follow.hpp"
#include "model/results_json.hpp"
#include "report/formats.hpp"
#include "report/formatting.hpp"
#include "report/grid.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string render_tables(std::span<Results const> runs, bool colour) {
  std::vector<std::string> tables;
  for (auto const& run : runs) {
    auto const title = paint("== " + format_run_title(run.context), Style::bold, colour) + "\n\n";
    tables.push_back((runs.size() > 1 ? title : "") + render_table(run, colour));
  }
  return join(tables, "\n");
}

std::string render_json(std::span<Results const> runs) {
  if (runs.size() == 1) return write_results(runs.front());
  std::vector<std::string> documents;
  for (auto const& run : runs) documents.push_back(write_results(run));
  return "[" + join(documents, ",") + "]\n";
}

std::string render_in(Format format, std::span<Results const> runs, bool colour) {
  switch (format) {
    case Format::table:
      return render_tables(runs, colour);
    case Format::json:
      return render_json(runs);
    case Format::markdown:
      return render_markdown(runs);
    case Format::comment:
      return render_comment(runs);
    case Format::html:
      return render_html(runs);
    case Format::csv:
      return render_csv(runs);
    case Format::junit:
      return render_junit(runs);
    case Format::gbench:
      return render_gbench(runs, false);
    case Format::gbench_repetitions:
      return render_gbench(runs, true);
    case Format::folded:
      return render_folded(runs);
  }
  return {};
}

}  // namespace

void require_format_for_history(Format format) {
  if (format > Format::csv)
    throw InputError(std::string("a history has only ratios, so it cannot be written as ") +
                     name_of(format) + "; use table, json, markdown, comment, html or csv");
}

std::string render(std::span<Results const> runs, Format format, bool colour) {
  auto const histories =
      std::ranges::count_if(runs, [](auto const& run) { return !!run.timeline; });
  if (histories > 0) require_format_for_history(format);
  if (histories > 0 && format == Format::csv) {
    if (runs.size() > 1) throw InputError("a history has columns of its own; write its CSV alone");
    return render_history_csv(runs.front());
  }
  bool const is_for_people = format <= Format::html && format != Format::json;
  auto history = is_for_people && runs.size() > 1 ? history_of_runs(runs) : std::nullopt;
  if (!history) return render_in(format, runs, colour);
  std::vector all(runs.begin(), runs.end());
  all.push_back(std::move(*history));
  return render_in(format, all, colour);
}

}  // namespace benchdock::host
