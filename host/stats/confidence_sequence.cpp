// The boundary of the confidence sequence.
#include "stats/confidence_sequence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace benchdock::host {

double sequential_critical_t(double error_rate, double degrees_of_freedom) {
  // With n values, a t statistic t and x = t^2 / (n - 1), the evidence against the value is
  //   a^(-1/2) ((1 + x) / (1 + x / a))^(n / 2),   where a = 1 + n g.
  // The value is ruled out when that reaches 1 / error_rate, which is solved here for t.
  //
  // g is the variance of the mixture over effect sizes, and any choice keeps the error rate. At a
  // strict rate, this one lets five rounds show a large change in a plan of any size. A lenient
  // rate serves to tell a ratio from a limit that is near, which a narrower mixture does sooner.
  auto const n = degrees_of_freedom + 1;
  auto const a = 1 + n / std::max(std::sqrt(error_rate), 10 * error_rate);
  auto const needed = std::pow(std::sqrt(a) / error_rate, 2 / n);
  if (needed >= a) return std::numeric_limits<double>::infinity();
  return std::sqrt(degrees_of_freedom * (needed - 1) / (1 - needed / a));
}

}  // namespace benchdock::host
