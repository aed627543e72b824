// Sorts and averages a run's comparisons, and applies the gate.
#include "analysis/summary.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns whether the verdict is listed in the `fail_on` setting that the result was measured
/// with.
bool fails_on(Result const& result, Verdict verdict) {
  auto const* const listed = find_named(result.settings, "fail_on");
  if (listed == nullptr) return std::ranges::count(default_fail_on, verdict) > 0;
  return std::ranges::count(split(*listed, ','), name_of(verdict)) > 0;
}

}  // namespace

std::vector<Comparison const*> worst_first(std::vector<Comparison> const& comparisons) {
  std::vector<Comparison const*> sorted;
  sorted.reserve(comparisons.size());
  for (auto const& comparison : comparisons) sorted.push_back(&comparison);
  std::ranges::stable_sort(sorted, {}, [](Comparison const* of) {
    bool const changed = of->ratio && of->verdict != Verdict::same;
    return std::pair(of->verdict, changed ? -of->ratio->estimate : 0);
  });
  return sorted;
}

std::optional<double> geometric_mean(std::vector<Comparison> const& comparisons,
                                     std::string_view side) {
  double sum = 0;
  std::size_t count = 0;
  for (auto const& comparison : comparisons) {
    if (!comparison.ratio || comparison.ratio->estimate <= 0) continue;
    if (!side.empty() && comparison.candidate_side != side) continue;
    sum += std::log(comparison.ratio->estimate);
    ++count;
  }
  return count > 0 ? std::optional(std::exp(sum / count)) : std::nullopt;
}

std::size_t count_missed(Results const& results) {
  std::size_t missed = 0;
  for (auto const& result : results.results) {
    missed += std::ranges::count(result.expectations, false, &Expectation::met);
  }
  return missed;
}

bool fails_the_run(Results const& results, Result const& result) {
  bool const is_baseline = !results.sides.empty() && result.side == results.sides.front();
  return is_failure(result.status) && !is_baseline && fails_on(result, Verdict::failed);
}

bool fails_the_gate(Results const& results, ResultIndex const& index,
                    Comparison const& comparison) {
  // A `failed` verdict is left to fails_the_run, which counts the candidate's failure and ignores
  // the baseline's.
  if (results.mode != Mode::compare || comparison.verdict == Verdict::failed) return false;
  auto const* const result = index.either(comparison);
  return result != nullptr && fails_on(*result, comparison.verdict);
}

RunOutcome judge_run(Results const& results) {
  for (auto const& result : results.results) {
    if (fails_the_run(results, result)) return RunOutcome::failed;
  }
  ResultIndex const index(results);
  for (auto const& comparison : results.comparisons) {
    if (fails_the_gate(results, index, comparison)) return RunOutcome::regressed;
  }
  return count_missed(results) > 0 ? RunOutcome::regressed : RunOutcome::passed;
}

}  // namespace benchdock::host
