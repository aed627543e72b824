// Fits a curve to all the links of each instance and metric.
#pragma once

#include "analysis/history/chain.hpp"
#include "stats/levels.hpp"

namespace benchdock::host {

/// The levels are logarithms, and their nodes are the indices of commits.
struct Course {
  Probe latest;  // gives the id, the metric, its direction and its threshold
  std::vector<Rise> rises;
  std::vector<Level> levels;
};

std::vector<Course> courses_of(Chain const& chain);

/// Returns the ratio against its origin, with its 95% interval.
Interval ratio_of(Level const& level);

/// Returns a curve for each part of a course that links join. What has moved most comes first.
std::vector<Curve> curves_of(std::vector<Course> const& courses,
                             std::vector<Revision> const& commits);

}  // namespace benchdock::host
