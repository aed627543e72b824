// Defines an estimate with its confidence interval, and the verdicts that a comparison can reach.
#pragma once

#include <array>
#include <cmath>
#include <limits>

namespace benchdock::host {

/// An estimate with its 95% confidence interval. `low` and `high` are NaN if there is no interval,
/// as when only one worker ran, or with --in-process.
struct Interval {
  double estimate = 0;
  double low = std::numeric_limits<double>::quiet_NaN();
  double high = std::numeric_limits<double>::quiet_NaN();

  bool has_ends() const { return std::isfinite(low) && std::isfinite(high); }
  /// Returns half the interval's width, as a fraction of the estimate.
  double relative_half_width() const { return (high - low) / 2 / estimate; }
  /// Returns half its width on a log scale.
  double log_half_width() const { return std::log(high / low) / 2; }
};

/// The verdicts are ordered from worst to best, and reports show them in this order. Time is
/// `slower` or `faster`, and any other metric is `worse` or `better`.
enum class Verdict {
  failed,
  slower,
  worse,
  removed,
  unsure,
  added,
  faster,
  better,
  same,
  unchanged
};
constexpr auto names(Verdict /*tag*/) {
  return std::array{"failed", "slower", "worse",  "removed", "unsure",
                    "added",  "faster", "better", "same",    "unchanged"};
}

/// What else is known of a ratio. verdict/decide.cpp says what each one does to a verdict.
enum class Caveat {
  same_files,   // neither worker loaded a file of its own side
  starved,      // threads waited for other programs, and the sides divide their work differently
  failed_runs,  // the quicker command has failed in a way that the other has not
  short_runs,   // no worker ran for long enough to meet a rare cost
  baseline_failed,  // it did so only in its long run, and the short rounds are all that is known
  one_layout,       // a side's code was measured in only one layout
  one_digit,        // both sides printed the same time, but only its first digit
};
constexpr auto names(Caveat /*tag*/) {
  return std::array{"same_files",      "starved",    "failed_runs", "short_runs",
                    "baseline_failed", "one_layout", "one_digit"};
}

inline constexpr std::array default_fail_on{Verdict::failed, Verdict::slower, Verdict::worse,
                                            Verdict::removed};

constexpr bool is_gain(Verdict verdict) {
  return verdict == Verdict::faster || verdict == Verdict::better;
}

constexpr bool is_change(Verdict verdict) {
  return verdict == Verdict::slower || verdict == Verdict::worse || is_gain(verdict);
}

}  // namespace benchdock::host
