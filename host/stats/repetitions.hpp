// The interval of times that another tool has measured.
#pragma once

#include <span>

#include "stats/verdict.hpp"

namespace benchdock::host {

/// The mean of one time or more, with Student's interval around it.
Interval mean_of_repetitions(std::span<double const> times);

}  // namespace benchdock::host
