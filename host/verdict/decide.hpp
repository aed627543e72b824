// The one function that says whether two things differ. The stopping rule, the gate, ranks, the
// leaderboard, `expect`, `bisect` and saved files all go by its answer.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "stats/estimate.hpp"

namespace benchdock::host {

/// A quantity that can get a verdict.
struct Metric {
  std::string_view name;
  std::string_view unit;
  bool is_lower_better = true;
  bool is_exact = false;  // one measurement gives its value, so it needs no interval
};

inline constexpr Metric time_metric{"time", "ns"};

/// All that is known of a candidate against its baseline.
struct Evidence {
  Metric metric = time_metric;
  Estimate ratio;  // the candidate's value divided by the baseline's
  bool paired = true;
  std::vector<Caveat> caveats;
  /// For sides that did not take turns: ends that the ratio lies between however few or noisy the
  /// repetitions are.
  Interval outer_bounds;
};

struct Policy {
  double threshold = 0.01;
  std::size_t comparisons = 1;  // the number in the whole plan
};

struct Decision {
  Verdict verdict = Verdict::unsure;
  Interval ratio;
  std::vector<Caveat> caveats;  // those that bear on the verdict, the gravest first
  bool is_doubted = false;      // the first caveat says that the figures may mislead
  bool is_open = false;         // the figures give no verdict yet, so further rounds may help
  bool is_behind = false;       // the candidate cannot share the baseline's rank
};

Decision decide(Evidence const& evidence, Policy const& policy);

/// Returns the factor by which the number of rounds would probably have to grow to settle an open
/// verdict. It is infinite if the ratio lies exactly at the threshold.
double effort_to_settle(Estimate const& ratio, Policy const& policy);

/// Returns the size of change that a verdict of `slower` or `faster` must also rule out: 80% of the
/// threshold, but at least one percentage point less than it. So the margin is 4% for a threshold
/// of 5%, and 0 for 1%, where a margin would make a change of 2% too slow to find.
double margin_of(double threshold);

}  // namespace benchdock::host
