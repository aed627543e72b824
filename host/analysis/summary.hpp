// What a whole run comes to: whether it passes, and its figures in sum.
#pragma once

#include "model/result_index.hpp"

namespace benchdock::host {

/// By verdict, and within one verdict by the size of the change.
std::vector<Comparison const*> worst_first(std::vector<Comparison> const& comparisons);

/// Of the ratios whose candidate is that side; of all, for an empty side.
std::optional<double> geometric_mean(std::vector<Comparison> const& comparisons,
                                     std::string_view side = {});

/// Counts the expectations that were not met.
std::size_t count_missed(Results const& results);

/// Whether the result makes the outcome `failed`.
bool fails_the_run(Results const& results, Result const& result);

/// Whether the comparison makes the outcome `regressed`.
bool fails_the_gate(Results const& results, ResultIndex const& index, Comparison const& comparison);

/// Goes by each result's own `fail_on`. `failed` wins over `regressed`.
RunOutcome judge_run(Results const& results);

}  // namespace benchdock::host
