// Converts a distribution's bounds to standard units, for the reference sampler and the checks.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "truncated_normal/request.hpp"

namespace truncated_normal {

/// The least and the greatest finite T within the bounds. If there is none, low > high.
template <class T>
struct Extremes {
  T low;
  T high;

  explicit Extremes(Distribution const& given)
      : low(round_up(given.min)), high(-round_up(-given.max)) {}

 private:
  static T round_up(double x) {
    using Limits = std::numeric_limits<T>;
    if (x > Limits::max()) return Limits::infinity();
    T const nearest = static_cast<T>(std::max<double>(x, Limits::lowest()));
    return nearest < x ? std::nextafter(nearest, Limits::infinity()) : nearest;
  }
};

/// The bounds [a, b] in standard deviations from the mean, mirrored so that a is the nearer bound.
/// The fields are long double, which has the range for any quotient of doubles.
struct Interval {
  long double a;
  long double b;
  long double width;
  long double bound;  // the bound that a stands for, in the original units
  long double unit;   // the standard deviation, negative if mirrored

  template <class T>
  static Interval of(Distribution const& given) {
    long double const min = std::max<double>(given.min, std::numeric_limits<T>::lowest());
    long double const max = std::min<double>(given.max, std::numeric_limits<T>::max());
    bool const mirrored = given.mean - min > max - given.mean;
    long double const unit = mirrored ? -given.stddev : given.stddev;
    long double const near = mirrored ? max : min;
    long double const far = mirrored ? min : max;
    return {(near - given.mean) / unit, (far - given.mean) / unit, (far - near) / unit, near, unit};
  }
};

}  // namespace truncated_normal
