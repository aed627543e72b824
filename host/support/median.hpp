// The one median: the middle value, or the point halfway between the two middle ones.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace benchdock::host {

/// `values` must not be empty.
inline double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

}  // namespace benchdock::host
