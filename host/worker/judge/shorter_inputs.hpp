// Tries the lengths that an op's author did not think of. A kernel that works in blocks may be
// wrong only for some remainders, or only where there is none.
#pragma once

#include "support/units.hpp"
#include "worker/judge/examinee.hpp"

namespace benchdock::host {

/// Cuts copies of `arguments` short along each axis, for about `time`, and plants at their ends.
/// Throws Error with BD_WRONG if an answer is wrong.
void try_shorter_inputs(Examinee& examinee, HeldValue const& arguments, Seconds time);

}  // namespace benchdock::host
