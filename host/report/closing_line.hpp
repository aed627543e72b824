// The one-line summary of a run, which starts or ends every report that is meant for people.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Returns a line such as "2 slower, 40 same; geometric mean of the ratios 1.012", or "12 ok, 1
/// wrong".
std::string closing_line(Results const& results);

}  // namespace benchdock::host
