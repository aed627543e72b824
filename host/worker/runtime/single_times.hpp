// Collects the time of each iteration, for the `latency` setting.
#pragma once

#include "worker/runtime/meter.hpp"

namespace benchdock::host {

class SingleTimes {
 public:
  SingleTimes();

  /// The meter must have been paused after the iteration.
  void end_iteration(Meter const& meter);
  /// Counts the slice's iterations, unless it served to warm up.
  void end_slice(Slice const& slice, bool counts);

  LatencyCounts const& counts() const { return counts_; }

 private:
  double pause_cost_ns_ = 0;  // what the meter shows for a stretch with no work in it
  Slice before_;
  std::vector<double> times_ns_;
  LatencyCounts counts_;
};

}  // namespace benchdock::host
