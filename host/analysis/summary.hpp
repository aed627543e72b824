// What a whole run comes to: its closing line and its exit code.
#pragma once

#include "model/result_index.hpp"

namespace benchdock::host {

/// By verdict, and within one verdict by the size of the change.
std::vector<Comparison const*> worst_first(std::vector<Comparison> const& comparisons);

/// Of the ratios whose candidate is that side; of all, for an empty side.
std::optional<double> geometric_mean(std::vector<Comparison> const& comparisons,
                                     std::string_view side = {});

/// Such as "2 slower, 40 same; geometric mean of the ratios 1.012", or "12 ok, 1 wrong".
std::string closing_line(Results const& results);

/// Whether it makes the exit code 1.
bool fails_the_run(Results const& results, Result const& result);

/// Whether it makes the exit code 3.
bool fails_the_gate(Results const& results, ResultIndex const& index, Comparison const& comparison);

/// 0, 1 or 3, by each result's own `fail_on`.
int exit_code(Results const& results);

}  // namespace benchdock::host
