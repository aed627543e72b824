// Explains the signs and words of a table, but only those that it has.
#include <algorithm>
#include "report/grid.hpp"
#include "report/report.hpp"

namespace benchdock::host {

std::string legend(std::span<Results const> runs, bool colour) {
  std::string text;
  auto const add_if_any = [&](auto list, auto const& test, std::string const& line) {
    if (std::ranges::any_of(
            runs, [&](Results const& run) { return std::ranges::any_of(run.*list, test); }))
      text += paint(line, Style::dim, colour) + "\n";
  };
  auto const is = [](Verdict verdict) {
    return [verdict](Comparison const& of) { return of.ratio && of.verdict == verdict; };
  };
  add_if_any(
      &Results::results, [](Result const& of) { return of.time_ns.has_value(); },
      "A time is the mean of one iteration, and ± is its 95% interval.");
  add_if_any(
      &Results::comparisons, [](Comparison const& of) { return of.ratio.has_value(); },
      "[a, b] is a ratio's 95% interval. The machine's drift cancels in a ratio, but not in a "
      "time.");
  add_if_any(&Results::comparisons, is(Verdict::same),
             "same: any difference is within the threshold (--threshold).");
  add_if_any(
      &Results::comparisons, [](Comparison const& of) { return of.verdict == Verdict::unchanged; },
      "unchanged: it was checked, but not timed (--measure all times it).");
  add_if_any(&Results::comparisons, is(Verdict::unsure),
             "unsure: neither a change nor its absence could be shown in the time.");
  add_if_any(
      &Results::comparisons, [](Comparison const& of) { return of.undecided; },
      "undecided: it could hide a larger slowdown than a pass allows (--max-hidden).");
  add_if_any(
      &Results::comparisons, [](Comparison const& of) { return of.causes && !of.causes->empty(); },
      "+ and -: how much a function's own time changed in one iteration.");
  bool const compares_builds = !runs.empty() && runs.front().mode == Mode::compare;
  add_if_any(
      &Results::comparisons,
      [&](Comparison const& of) {
        return compares_builds && of.paired && !of.causes && is(Verdict::slower)(of);
      },
      "--explain names the functions that became slower.");
  add_if_any(
      &Results::results, [&](Result const& of) { return of.profile && !compares_builds; },
      "%: a function's share of the time, without what it calls.");
  add_if_any(
      &Results::comparisons, [](Comparison const& of) { return !of.other_changes.empty(); },
      "not declared: it has changed clearly, but only --metric NAME gives it a verdict.");
  add_if_any(
      &Results::results, [](Result const& of) { return of.pareto.has_value(); },
      "front: no other variant is as good in all the metrics of the trade-off, and better in one.");
  add_if_any(
      &Results::results, [](Result const& of) { return of.latency.has_value(); },
      "p99: 99 single iterations in 100 take at most this long.");
  return text.empty() ? "" : "\n" + text;
}

}  // namespace benchdock::host
