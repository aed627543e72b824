// An estimate with its interval, and what can be said of a ratio.
#pragma once

#include <array>
#include <cmath>
#include <limits>

namespace benchdock::host {

/// A 95% interval. Its ends are NaN where there is none: with one worker, or in-process.
struct Interval {
  double estimate = 0;
  double low = std::numeric_limits<double>::quiet_NaN();
  double high = std::numeric_limits<double>::quiet_NaN();

  bool has_ends() const { return std::isfinite(low) && std::isfinite(high); }
  /// Half the width, as a share of the estimate.
  double relative_half_width() const { return (high - low) / 2 / estimate; }
};

/// From the worst to the best, which is the order in which they are shown.
enum class Verdict { failed, slower, removed, unsure, added, faster, same };
constexpr auto names(Verdict /*tag*/) {
  return std::array{"failed", "slower", "removed", "unsure", "added", "faster", "same"};
}

inline constexpr std::array default_fail_on{Verdict::failed, Verdict::slower, Verdict::removed};

}  // namespace benchdock::host
