// The one line that sums a run up, with which every report for people ends or starts.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Such as "2 slower, 40 same; geometric mean of the ratios 1.012", or "12 ok, 1 wrong".
std::string closing_line(Results const& results);

}  // namespace benchdock::host
