// From a group's samples to its results and comparisons.
#pragma once

#include "model/plan.hpp"
#include "model/samples.hpp"
#include "stats/sequential.hpp"

namespace benchdock::host {

/// It refers to the samples.
SequentialComparison comparison_of(Group const& group, std::vector<Samples> const& samples,
                                   std::size_t comparisons);

/// Appends to `results`, whose mode and sides it goes by. Without `judges`, as in-process, there
/// are no intervals and no verdicts.
void assemble(Group const& group, std::vector<Samples> const& samples, std::size_t comparisons,
              bool judges, Results& results);

}  // namespace benchdock::host
