// Compares one candidate result with its baseline. Either pointer may be null, which means that the
// side lacks the instance.
#pragma once

#include "model/results.hpp"
#include "support/units.hpp"
#include "verdict/decide.hpp"

namespace benchdock::host {

/// Returns false if both sides lack the instance, or both skipped it.
bool is_worth_comparing(Result const* baseline, Result const* candidate);

/// Starts a comparison from the two statuses alone. The verdict is `added`, `removed` or `failed`;
/// if both results are ok, it is `unsure` until judge_ratio is called.
Comparison compare_statuses(Result const* baseline, Result const* candidate, double threshold);

/// Sets the comparison's ratio and verdict. `comparisons` is the number in the whole plan. `time`
/// is the current `time` setting, from which an `unsure` verdict's advice suggests a longer one.
void judge_ratio(Evidence const& evidence, Policy const& policy, Seconds time,
                 Comparison& comparison);

/// In a run with a budget, an `unsure` verdict tells how large a slowdown it leaves open.
void note_what_could_hide(Comparison& comparison);

}  // namespace benchdock::host
