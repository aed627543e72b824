// Gives the overall figures of a run.
#pragma once

#include "model/result_index.hpp"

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

}  // namespace benchdock::host
