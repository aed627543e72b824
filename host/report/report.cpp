// Chooses the writer for a format.
#include "report/report.hpp"

#include "base/text.hpp"
#include "report/formats.hpp"
#include "report/grid.hpp"
#include "report/phrases.hpp"
#include "results/file.hpp"

namespace benchdock::host {
namespace {

std::string render_tables(std::span<Results const> runs, bool colour) {
  std::vector<std::string> tables;
  for (auto const& run : runs) {
    auto const title = paint("== " + run_phrase(run.context), Ink::bold, colour) + "\n\n";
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

}  // namespace

std::string render(std::span<Results const> runs, Format format, bool colour) {
  return format == Format::json ? render_json(runs) : render_tables(runs, colour);
}

}  // namespace benchdock::host
