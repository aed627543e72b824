// Chooses the variant to use for each group that has been tuned.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Sets the run's winners and single choices, from its results alone. A variant that fails in any
/// group of a case wins in none.
void choose_winners(Results& run);

}  // namespace benchdock::host
