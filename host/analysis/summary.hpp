// Summarises a whole run: whether it passes, and its overall figures.
#pragma once

#include "model/result_index.hpp"

namespace benchdock::host {

/// Sorts the comparisons by verdict, the worst first, and within one verdict by falling ratio.
std::vector<Comparison const*> worst_first(std::vector<Comparison> const& comparisons);

/// Returns the geometric mean of the ratios whose candidate is on `side`, or of all the ratios if
/// `side` is empty.
std::optional<double> geometric_mean(std::vector<Comparison> const& comparisons,
                                     std::string_view side = {});

/// Counts the expectations that were not met.
std::size_t count_missed(Results const& results);

/// Returns whether this result makes the run's outcome `failed`.
bool fails_the_run(Results const& results, Result const& result);

/// Returns whether this comparison makes the run's outcome `regressed`.
bool fails_the_gate(Results const& results, ResultIndex const& index, Comparison const& comparison);

/// Returns the run's outcome, judging each result by its own `fail_on` setting. If the run has both
/// failed and regressed, the outcome is `failed`.
RunOutcome judge_run(Results const& results);

}  // namespace benchdock::host
