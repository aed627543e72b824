// Sorts and averages a run's comparisons, and applies the gate.
#include "analysis/summary.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <set>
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

std::optional<std::string> nothing_compared(Results const& results) {
  auto const fails_on_nothing = [](Result const& result) {
    auto const* const listed = find_named(result.settings, "fail_on");
    return listed != nullptr && *listed == "none";
  };
  // The change that adds a project's first benchmark must be able to pass.
  bool const is_first_benchmark =
      std::ranges::any_of(results.context.revisions, [&](Revision const& revision) {
        return revision.no_benchmarks && !results.sides.empty() &&
               revision.label == results.sides.front();
      });
  if (results.mode != Mode::compare || !results.complete || is_first_benchmark ||
      results.shard.value_or(Shard{}).count > 1 ||
      std::ranges::all_of(results.results, fails_on_nothing)) {
    return std::nullopt;
  }
  std::set<std::string_view> compared;
  for (auto const& comparison : results.comparisons) {
    if (comparison.is_compared()) compared.insert(comparison.candidate_side);
  }
  if (compared.empty()) return "nothing was compared, which is no pass";
  for (std::size_t side = 1; side < results.sides.size(); ++side) {
    if (!compared.contains(results.sides[side]))
      return "nothing of " + results.sides[side] + " was compared, which is no pass";
  }
  return std::nullopt;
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
  return result != nullptr && (fails_on(*result, comparison.verdict) ||
                               std::ranges::any_of(comparison.metrics, [&](auto const& metric) {
                                 return fails_on(*result, metric.second.verdict);
                               }));
}

void warn_of_weak_gate(Settings const& settings, Results& results) {
  auto const warn = [&](Verdict dropped, char const* what) {
    auto const text = fmt::format(
        "fail_on leaves out {}, so {} will pass; to add to the defaults, write a plus, as in "
        "+unsure",
        name_of(dropped), what);
    if (!settings.fail_on.contains(dropped) && std::ranges::count(results.warnings, text) == 0)
      results.warnings.push_back(text);
  };
  if (results.mode == Mode::compare) warn(Verdict::slower, "a slowdown");
  if (results.mode == Mode::compare && !settings.metrics.empty() && !settings.fail_on.empty())
    warn(Verdict::worse, "a metric that is worse");
  if (!settings.fail_on.empty()) warn(Verdict::failed, "a wrong answer or a crash");
}

RunOutcome judge_run(Results const& results) {
  for (auto const& result : results.results) {
    if (fails_the_run(results, result)) return RunOutcome::failed;
  }
  ResultIndex const index(results);
  for (auto const& comparison : results.comparisons) {
    if (fails_the_gate(results, index, comparison)) return RunOutcome::regressed;
  }
  if (nothing_compared(results)) return RunOutcome::failed;
  if (count_missed(results) > 0) return RunOutcome::regressed;
  return std::ranges::any_of(results.comparisons, &Comparison::undecided) ? RunOutcome::undecided
                                                                          : RunOutcome::passed;
}

}  // namespace benchdock::host
