// Reads a sweep over sizes: how each time grows, and where one variant overtakes another.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

struct SizedTime {
  double size = 0;
  double time_ns = 0;
};

/// Returns the best of "1", "log n", "n", "n log n", "n^2" and so on, or else a fitted power such
/// as "n^1.4". The result is empty if the points are too few, too close together or too irregular.
std::string growth_of(std::vector<SizedTime> const& points);

struct Overtaking {
  std::string winner;
  std::string loser;
  double after = 0;  // the sizes between which it happens
  double before = 0;
};

/// One size parameter of a case, with the other parameters held still.
struct SweepReading {
  std::string case_name;
  std::string param;
  std::string others;          // such as "type:float"; may be empty
  Named<std::string> growths;  // for each variant or side; the name is empty if there is only one
  std::vector<Overtaking> overtakings;
};

std::vector<SweepReading> read_sweeps(Results const& run);

}  // namespace benchdock::host
