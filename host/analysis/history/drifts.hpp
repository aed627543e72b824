// Finds where a fitted curve moves although it has no step.
#pragma once

#include "analysis/history/curves.hpp"

namespace benchdock::host {

struct Drift {
  Observation change;  // its probe has the fitted ratio, and the verdict that this suggests
  /// Set if one link has most of the change, which is then a step that its first look has missed.
  std::optional<CommitPair> culprit;
};

/// `tried` has the ranges that fresh rounds were spent on. One of those is returned in place of a
/// new range, unless the new one has moved further by the threshold. So a slide that goes on costs
/// a comparison only now and then.
std::vector<Drift> find_drifts(Course const& course, std::vector<CommitPair> const& steps,
                               std::vector<CommitPair> const& tried);

}  // namespace benchdock::host
