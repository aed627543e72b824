// Makes every part of an input matter. Random values seldom put the element that decides an answer
// in the last few places, or at the edge of a block, which is where kernels go wrong.
#pragma once

#include "support/units.hpp"
#include "worker/judge/examinee.hpp"

namespace benchdock::host {

/// Plants deciding elements in a copy of `arguments`, for about `time`. Both ends of each tensor
/// are tried even if that takes longer. Throws Error with BD_WRONG if an answer is wrong.
void plant_deciding_elements(Examinee& examinee, HeldValue const& arguments, Seconds time);

}  // namespace benchdock::host
