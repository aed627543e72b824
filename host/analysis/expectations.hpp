// Judges what a manifest's `expect` asks of a group. An expectation that cannot be judged is
// missed.
#pragma once

#include "model/plan.hpp"
#include "model/results.hpp"
#include "verdict/sequential.hpp"

namespace benchdock::host {

/// Returns the speed-up that the member must show over the group's baseline, if any.
std::optional<double> speedup_over_baseline(Group const& group, std::size_t member);

/// Adds the outcomes to `members`, which are the group's results. If `took_turns` is false, as in
/// an in-process run, no speed-up can be judged.
void judge_expectations(Group const& group, SequentialComparison const& sequential, bool took_turns,
                        std::span<Result> members);

}  // namespace benchdock::host
