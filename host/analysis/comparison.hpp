// One candidate against its baseline. Either may be null, where a side lacks the instance.
#pragma once

#include "model/results.hpp"
#include "stats/estimate.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// False where neither side has anything to show.
bool is_worth_comparing(Result const* baseline, Result const* candidate);

/// `added`, `removed` or `failed`; or, where both are ok, `unsure` until judge_ratio is called.
Comparison compare_statuses(Result const* baseline, Result const* candidate, double threshold);

/// `time` is the setting that the advice for `unsure` starts from.
void judge_ratio(Estimate const& ratio, std::size_t comparisons, Seconds time,
                 Comparison& comparison);

}  // namespace benchdock::host
