// What the workers of one instance have found for one metric.
#pragma once

#include <string>
#include <vector>

namespace benchdock::host {

/// One worker's value.
struct Reading {
  std::size_t stint = 0;  // the workers that took turns with each other have the same number
  std::size_t round = 0;  // which tells its code layout
  double value = 0;
};

struct Readings {
  std::vector<Reading> values;
  double resolution = 0;  // see WorkerReading, for this and the next
  double resolution_apart = 0;
  std::string obstacle;  // why there are no values, if the source knows
};

}  // namespace benchdock::host
