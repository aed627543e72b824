// Counts a run's verdicts or statuses.
#include "report/closing_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/gate/outcome.hpp"
#include "analysis/summary.hpp"
#include "report/formatting.hpp"
#include "report/history_text.hpp"
#include "report/metric_text.hpp"
#include "report/reach_text.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

template <class Enum, class Item>
void add_counts(std::vector<std::string>& parts, std::vector<Item> const& items,
                Enum Item::* member, std::initializer_list<Enum> order) {
  for (auto const value : order) {
    auto const count = std::ranges::count(items, value, member);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, name_of(value)));
  }
}

std::string hidden_changes(std::vector<Comparison> const& comparisons) {
  double most = 0;
  bool lacks_bound = false;
  for (auto const& comparison : comparisons) {
    most = std::max(most, comparison.could_hide.value_or(0));
    lacks_bound = lacks_bound || (comparison.undecided && !comparison.could_hide) ||
                  (comparison.ratio && !comparison.ratio->has_ends());
  }
  if (most == 0) return "";
  if (lacks_bound) return "; the unsure could hide any change";
  return "; the unsure could hide up to " + format_percent_bound(most);
}

}  // namespace

std::string closing_line(Results const& results) {
  if (results.follows_commits())
    return findings_summary(results) + (results.complete ? "" : " (incomplete)");
  std::vector<std::string> parts;
  if (results.mode == Mode::compare) {
    using enum Verdict;
    add_counts(parts, results.comparisons, &Comparison::verdict,
               {failed, slower, faster, same, unsure, added, removed, unchanged});
  } else {
    using enum Status;
    add_counts(parts, results.results, &Result::status,
               {ok, skipped, wrong, error, crashed, timeout});
  }
  auto line = parts.empty() ? "no results" : join(parts, ", ");
  auto const metrics = results.mode == Mode::compare ? metrics_summary(results.comparisons) : "";
  if (!metrics.empty()) line += " in time; " + metrics;
  if (auto const mean = results.sides.size() == 2
                            ? geometric_mean(results.comparisons, results.sides[1])
                            : std::nullopt)
    line += fmt::format("; geometric mean of the ratios {}{}", metrics.empty() ? "" : "of time ",
                        format_factor(*mean));
  if (auto const [compared, total] = coverage_of(results);
      results.mode == Mode::compare && compared < total) {
    line += fmt::format("; {} of {} not compared", total - compared, total);
  }
  if (auto const count = count_not_benchmarked(results); count > 0)
    line += "; no benchmark ran " + count_of(count, "changed function");
  line += hidden_changes(results.comparisons);
  if (auto const count = std::ranges::count_if(results.comparisons, [](Comparison const& of) {
        return of.undecided && of.accepted.empty();
      }))
    line += fmt::format("; {} undecided, which is no pass", count);
  if (auto const reason = nothing_compared(results)) line += "; " + *reason;
  if (auto const missed = count_missed(results); missed > 0) {
    line += "; " + count_of(missed, "expectation") + " missed";
  }
  return results.complete ? line : line + " (incomplete)";
}

}  // namespace benchdock::host
