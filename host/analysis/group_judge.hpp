// Gives the members of one group their ranks and verdicts.
#pragma once

#include "model/plan.hpp"
#include "model/samples.hpp"
#include "verdict/sequential.hpp"

namespace benchdock::host {

/// What a verdict depends on besides its own group.
struct Judging {
  std::size_t comparisons = 1;  // the number in the whole plan
  bool took_turns = true;       // if not, as in one process, variants get ranks but no verdicts
  bool has_budget = false;
};

/// The group's own results must be the last in `results`. Its comparisons are appended.
void compare_members(Group const& group, SequentialComparison const& sequential,
                     std::span<Samples const> samples, Judging const& judging, Results& results);

}  // namespace benchdock::host
