// The one function that says whether two things differ. The stopping rule, the gate, ranks, the
// leaderboard, `expect`, `bisect` and saved files all go by its answer.
#pragma once

#include <optional>
#include <vector>

#include "model/metric.hpp"
#include "stats/estimate.hpp"

namespace benchdock::host {

/// All that is known of a candidate against its baseline.
struct Evidence {
  Metric metric{time_name, "ns"};
  Estimate ratio;  // the candidate's value divided by the baseline's
  bool paired = true;
  std::vector<Caveat> caveats;
  /// For sides that did not take turns: ends that the ratio lies between however few or noisy the
  /// repetitions are.
  Interval outer_bounds;
  bool is_exact = false;  // every worker gives the same value, so the ratio needs no interval
  double resolution = 0;  // the least threshold that its source can meet
  double rounding = 0;    // the share of a value that its last printed digit is worth
};

/// A verdict that is at stake gets up to this many rounds.
inline constexpr double max_rounds_at_stake = 256;

struct Policy {
  double threshold = 0.01;
  std::size_t comparisons = 1;  // the number in the whole plan
  bool is_gate = false;         // a `slower` that is missed would let a regression pass
  /// The largest slowdown that a run which passes may leave open, if there is such a bound.
  std::optional<double> max_hidden;
  std::size_t metrics = 1;  // those that get a verdict in this comparison, which share its errors
};

/// What would give an open verdict its answer.
struct Advice {
  std::optional<std::size_t> processes;  // empty if no likely number would
  std::optional<std::size_t> layouts;    // set if those processes need more layouts too
  bool is_a_guess = false;               // the spread between layouts is not known yet
  double threshold = 0;                  // the least at which the verdict would be `same`
};

/// Says what rounds are worth once the time is up.
enum class Stake {
  none,
  leaning,  // they could show a slowdown that the figures hint at
  pressing  // the interval shows a change already, or leaves open more than the policy allows
};

struct Decision {
  Verdict verdict = Verdict::unsure;
  Interval ratio;
  std::vector<Caveat> caveats;  // those that bear on the verdict, the gravest first
  bool is_doubted = false;      // a caveat says that the figures may mislead
  bool is_behind = false;       // the candidate cannot share the baseline's rank
  bool is_undecided = false;    // the verdict leaves more open than the policy allows
  /// The largest slowdown that an `unsure` verdict leaves open, if that is known.
  std::optional<double> could_hide;

  // These go by the figures alone, as further rounds can only change those.
  bool is_open = false;      // the figures give no verdict
  bool is_too_wide = false;  // they leave open a slowdown beyond `max_hidden`
  Stake stake = Stake::none;
  std::optional<Advice> advice;  // set if they are open, and have an interval
};

Decision decide(Evidence const& evidence, Policy policy);

}  // namespace benchdock::host
