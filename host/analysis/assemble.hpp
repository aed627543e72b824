// Turns a group's samples into its results and comparisons.
#pragma once

#include "analysis/group_judge.hpp"

namespace benchdock::host {

/// Builds the stopping rule's view of a group. The value points into `samples`, which must outlive
/// it. `comparisons` is the number of comparisons in the whole plan.
SequentialComparison comparison_of(Group const& group, std::vector<Samples> const& samples,
                                   std::size_t comparisons);

/// Appends the group's results and comparisons to `results`, whose mode and sides must already be
/// set.
void assemble(Group const& group, std::vector<Samples> const& samples, Judging const& judging,
              Results& results);

/// Adds a member that no change reaches to `part`, which has the results of the rest of its group.
/// `ran_own_files` says whether its side's own files, or the baseline's, took part. The size of a
/// file can change all the same, so it is judged.
void add_unchanged(Group const& group, Instance const& instance, Samples const& samples,
                   bool ran_own_files, Results& part);

/// Returns the result of a member that is compared with no other.
Result unranked_result(Group const& group, Instance const& instance, Samples const& samples);

}  // namespace benchdock::host
