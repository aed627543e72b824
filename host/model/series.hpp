// Holds an instance's timed slices, grouped by worker. Every estimator takes this as its input.
#pragma once

#include <vector>

namespace benchdock::host {

/// One timed slice, as the estimators see it.
struct Turn {
  double time_ns = 0;
  double iterations = 0;
  bool is_disturbed = false;  // the machine interrupted the slice, so its time is suspect
  // These describe the untimed iterations that warmed the caches before the slice, if their time is
  // known. They are kept because a rare cost of the code may fall among them.
  double rewarm_ns = 0;
  double rewarm_iterations = 0;
  int place = 0;  // in the order of all the members' turns of its round, from 1; 0 if unknown
  // How long other programs kept all the threads of a threaded case from running. It has been taken
  // off `time_ns`, but is only a lower bound.
  double starved_ns = 0;
};

using Turns = std::vector<Turn>;

/// Holds the turns of one instance's worker in each round. An element is empty if the instance took
/// no part in that round.
using Series = std::vector<Turns>;

}  // namespace benchdock::host
