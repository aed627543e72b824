// The timed slices of an instance, by worker: the input of every estimator.
#pragma once

#include <vector>

namespace benchdock::host {

/// One timed slice.
struct Turn {
  double time_ns = 0;
  double iterations = 0;
  bool is_disturbed = false;
  // The untimed iterations before it, where their time is known: a rare cost may fall in them.
  double rewarm_ns = 0;
  double rewarm_iterations = 0;
};

using Turns = std::vector<Turn>;

/// One instance's worker in each round; empty for a round that it sat out.
using Series = std::vector<Turns>;

}  // namespace benchdock::host
