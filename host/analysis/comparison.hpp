// Compares one candidate result with its baseline. Either pointer may be null, which means that the
// side lacks the instance.
#pragma once

#include "model/results.hpp"
#include "verdict/decide.hpp"

namespace benchdock::host {

/// Returns false if both sides lack the instance, or both skipped it.
bool is_worth_comparing(Result const* baseline, Result const* candidate);

/// Starts a comparison from the two statuses alone. The verdict is `added`, `removed` or `failed`;
/// if both results are ok, it is `unsure` until judge_ratio is called.
Comparison compare_statuses(Result const* baseline, Result const* candidate, double threshold);

/// Sets the comparison's ratio, and all that `decide` makes of it.
void judge_ratio(Evidence const& evidence, Policy const& policy, bool has_budget,
                 Comparison& comparison);

/// Returns whether one variant cannot share the rank of another. Both times are relative to a
/// third.
bool is_behind(Interval const& time, Interval const& best, double threshold);

}  // namespace benchdock::host
