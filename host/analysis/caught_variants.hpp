// A variant that is wrong at one shape may only have been lucky at the others.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Takes away the ranks of each variant that is wrong in any group of its case, and says why in its
/// warnings. The others move up.
void unrank_caught_variants(Results& run);

}  // namespace benchdock::host
