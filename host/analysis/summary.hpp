// Summarises a whole run: whether it passes, and its overall figures.
#pragma once

#include "model/result_index.hpp"
#include "model/settings.hpp"

namespace benchdock::host {

/// Sorts the comparisons by their worst verdicts, the gravest first, and within one verdict by
/// falling ratio.
std::vector<Comparison const*> worst_first(std::vector<Comparison> const& comparisons);

/// Returns the geometric mean of the ratios whose candidate is on `side`, with each unchanged
/// instance as exactly 1. There is none unless some are measured, and each of those in turns and
/// with an interval. Instances share their code, so their errors are not taken to cancel.
std::optional<Interval> geometric_mean(std::vector<Comparison> const& comparisons,
                                       std::string_view side);

/// Counts the expectations that were not met.
std::size_t count_missed(Results const& results);

struct Coverage {
  std::size_t compared = 0;
  std::size_t total = 0;  // the comparisons, plus the instances that every side skipped
};

/// Counts how much of a `compare` got a ratio.
Coverage coverage_of(Results const& results);

/// Returns why a `compare` cannot pass for lack of any ratio, or nothing if it can. That is left to
/// `merge` for a shard, which may hold only instances that are new or skipped.
std::optional<std::string> nothing_compared(Results const& results);

/// Returns whether this result makes the run's outcome `failed`.
bool fails_the_run(Results const& results, Result const& result);

/// Returns whether this comparison makes the run's outcome `regressed`.
bool fails_the_gate(Results const& results, ResultIndex const& index, Comparison const& comparison);

/// Adds a warning to `results` if `fail_on` leaves out a verdict that its mode usually fails on.
void warn_of_weak_gate(Settings const& settings, Results& results);

/// Returns the run's outcome, judging each result by its own `fail_on` setting. If the run has both
/// failed and regressed, the outcome is `failed`; but `removed` instances explain why nothing was
/// compared, so they make it `regressed`.
RunOutcome judge_run(Results const& results);

}  // namespace benchdock::host
