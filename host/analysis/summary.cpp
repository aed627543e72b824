// Sorts, counts and averages a run's comparisons.
#include "analysis/summary.hpp"

#include <algorithm>
#include <set>

namespace benchdock::host {
std::vector<Comparison const*> worst_first(std::vector<Comparison> const& comparisons) {
  std::vector<Comparison const*> sorted;
  sorted.reserve(comparisons.size());
  for (auto const& comparison : comparisons) sorted.push_back(&comparison);
  std::ranges::stable_sort(sorted, {}, [](Comparison const* of) {
    bool const changed = of->ratio && of->verdict != Verdict::same;
    return std::pair(of->worst_verdict(), changed ? -of->ratio->estimate : 0);
  });
  return sorted;
}

std::optional<Interval> geometric_mean(std::vector<Comparison> const& comparisons,
                                       std::string_view side) {
  double sum = 0;
  double error = 0;
  double count = 0;
  bool has_ratio = false;
  for (auto const& comparison : comparisons) {
    if (!comparison.is_compared() || comparison.candidate_side != side) continue;
    ++count;
    if (!comparison.ratio) continue;
    // The interval of an unpaired ratio leaves out the drift between its two runs.
    auto const& ratio = *comparison.ratio;
    if (!comparison.paired || !ratio.has_ends() || ratio.low <= 0) return std::nullopt;
    has_ratio = true;
    sum += std::log(ratio.estimate);
    error += ratio.log_half_width();
  }
  if (!has_ratio) return std::nullopt;
  return Interval{std::exp(sum / count), std::exp((sum - error) / count),
                  std::exp((sum + error) / count)};
}

std::size_t count_missed(Results const& results) {
  std::size_t missed = 0;
  for (auto const& result : results.results) {
    missed += std::ranges::count(result.expectations, false, &Expectation::met);
  }
  return missed;
}

Coverage coverage_of(Results const& results) {
  std::set<std::string_view> left_out;
  for (auto const& result : results.results) left_out.insert(result.id);
  Coverage coverage;
  for (auto const& comparison : results.comparisons) {
    coverage.compared += comparison.is_compared() ? 1 : 0;
    left_out.erase(comparison.baseline);
    left_out.erase(comparison.candidate);
  }
  coverage.total = results.comparisons.size() + left_out.size();
  return coverage;
}

}  // namespace benchdock::host
