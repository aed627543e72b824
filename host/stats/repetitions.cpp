// Student's interval for a mean.
#include "stats/repetitions.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace benchdock::host {

Interval mean_of_repetitions(std::span<double const> times) {
  double const count = times.size();
  double const mean = std::accumulate(times.begin(), times.end(), 0.0) / count;
  if (count < 2) return {mean};
  double squares = 0;
  for (double const time : times) squares += (time - mean) * (time - mean);
  double const reach = quantile(boost::math::students_t(count - 1), 0.975) *
                       std::sqrt(squares / (count - 1) / count);
  return {mean, std::max(0.0, mean - reach), mean + reach};
}

}  // namespace benchdock::host
