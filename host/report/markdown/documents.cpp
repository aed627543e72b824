// Puts sections together: all of them for `markdown`, and for `comment` only what needs a reader,
// with the rest folded.
#include <algorithm>
#include <functional>

#include "analysis/gate/objections.hpp"
#include "analysis/summary.hpp"
#include "report/closing_line.hpp"
#include "report/formats.hpp"
#include "report/formatting.hpp"
#include "report/gate_text.hpp"
#include "report/markdown/sections.hpp"
#include "report/reach_text.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t document_bytes = 64'000;  // GitHub takes 65,536 characters in a comment
constexpr std::size_t min_run_bytes = 8'000;
constexpr std::size_t frame_bytes = 4'000;  // for the titles, the headers and the lines of text

/// Writes sections into a number of bytes. A section may take only three quarters of what is left,
/// so that later ones get some too.
class Room {
 public:
  explicit Room(std::size_t bytes) : left_(bytes - frame_bytes) {}

  std::string body(Section const& section) { return take(section_body(section, left_ / 4 * 3)); }

  std::string text(std::vector<Section> const& sections) {
    std::string all;
    for (auto const& section : sections) all += take(section_text(section, left_ / 4 * 3));
    return all;
  }

 private:
  std::string take(std::string text) {
    left_ -= std::min(left_, text.size());
    return text;
  }

  std::size_t left_;
};

Section folded(Section section) {
  section.folded = true;
  return section;
}

/// Returns the comparisons of a `compare` that have a row and pass the test, the worst first.
template <class Test>
std::vector<Comparison const*> comparisons_that(Results const& run, Test const& test) {
  auto all =
      run.mode == Mode::compare ? worst_first(run.comparisons) : std::vector<Comparison const*>{};
  std::erase_if(all, [&](Comparison const* one) { return is_folded(*one) || !test(*one); });
  return all;
}

bool is_all_the_same(Comparison const& comparison) {
  return comparison.worst_verdict() == Verdict::same && comparison.other_changes.empty();
}

std::string opening_lines(Results const& run) {
  // The closing line may name a side, and a side's label is the user's text.
  auto line = closing_line(run);
  if (auto const at = line.find("nothing of "); at != std::string::npos)
    line = line.substr(0, at) + literal(line.substr(at));
  if (concluded_gate(run) == nullptr) return "### " + line + "\n\n";
  return "### " + gate_line(run) + "\n" + line + "\n\n";
}

std::string reach_lines(Results const& run) {
  std::string text;
  if (auto const line = unchanged_line(run); !line.empty()) text += line + ".\n\n";
  if (auto const line = not_benchmarked_line(run); !line.empty()) text += literal(line) + "\n\n";
  return text;
}

/// Returns the sections that follow those on what has changed.
std::vector<Section> background_sections(Results const& run) {
  return {run.mode == Mode::compare
              ? folded(comparisons_section("The same", run, comparisons_that(run, is_all_the_same),
                                           Detail::full))
              : results_section(run),
          sweeps_section(run), skipped_section(run), revisions_section(run)};
}

Section changes_section(Results const& run) {
  return comparisons_section("Changed or unsure", run,
                             comparisons_that(run, std::not_fn(is_all_the_same)), Detail::full);
}

std::string whole_report(Results const& run, Room room) {
  auto text = opening_lines(run) + reach_lines(run);
  text += room.text({remarks_section(run), findings_section(run), movements_section(run),
                     winners_section(run), leaderboard_section(run), failures_section(run),
                     changes_section(run), trailers_section(run), warnings_section(run)});
  return text + room.text(background_sections(run)) + literal(format_run_title(run.context)) + "\n";
}

/// Returns the comparisons that hold up the gate, and then the others that have changed.
std::vector<Comparison const*> needing_a_reader(Results const& run) {
  Objections const objections(run);
  auto const holds_up = [&](Comparison const& one) {
    return one.accepted.empty() && (one.verdict == Verdict::failed || !objections.to(one).empty());
  };
  auto all = comparisons_that(run, [&](Comparison const& one) {
    return holds_up(one) || one.has_change() || one.worst_verdict() < Verdict::unsure ||
           !one.accepted.empty() || one.baseline != one.candidate;
  });
  std::ranges::stable_partition(all, [&](Comparison const* one) { return holds_up(*one); });
  return all;
}

/// Keeps the rows that fit in that many lines, and at least one. Returns how many it has dropped.
std::size_t keep_lines(Section& section, std::ptrdiff_t lines) {
  auto const first_dropped = std::ranges::find_if(section.rows, [&](std::string const& row) {
    lines -= std::ranges::count(row, '\n');
    return lines < 0 && &row != section.rows.data();
  });
  auto const dropped = section.rows.end() - first_dropped;
  section.rows.erase(first_dropped, section.rows.end());
  return dropped;
}

/// Returns the one table that a comment shows unfolded.
Section main_section(Results const& run) {
  if (run.follows_commits()) return findings_section(run);
  if (run.mode == Mode::compare)
    return comparisons_section("", run, needing_a_reader(run), Detail::brief);
  if (run.is_tuned()) return winners_section(run);
  auto failures = failures_section(run);
  return failures.rows.empty() ? leaderboard_section(run) : failures;
}

std::string short_report(Results const& run, Room room) {
  auto remarks = remarks_section(run);
  auto table = main_section(run);
  auto const more = keep_lines(remarks, 2) + keep_lines(table, 6);
  auto text = opening_lines(run) + room.body(remarks);
  text += room.body(table);
  text += room.text({folded(trailers_section(run)), warnings_section(run)});
  auto rest = reach_lines(run) +
              room.text({remarks_section(run), findings_section(run), movements_section(run),
                         winners_section(run), leaderboard_section(run), failures_section(run),
                         changes_section(run)});
  rest += room.text(background_sections(run)) + literal(format_run_title(run.context)) + "\n\n";
  return text +
         fold(more > 0 ? std::to_string(more) + " more like those, and all else" : "All results",
              rest);
}

std::string for_last_runs(std::span<Results const> runs,
                          std::string (*write)(Results const&, Room)) {
  auto const shown = std::min(runs.size(), document_bytes / min_run_bytes);
  std::vector<std::string> parts;
  for (auto const& run : runs.last(shown))
    parts.push_back(write(run, Room(document_bytes / shown)));
  if (shown < runs.size())
    parts.push_back("Left out: the first " + count_of(runs.size() - shown, "file") + ".\n");
  return join(parts, "\n");
}

}  // namespace

std::string render_markdown(std::span<Results const> runs) {
  return for_last_runs(runs, whole_report);
}

std::string render_comment(std::span<Results const> runs) {
  return for_last_runs(runs, short_report);
}

}  // namespace benchdock::host
