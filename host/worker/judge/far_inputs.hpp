// Tries inputs that lie beyond all of the author's: in their integers, the scale of their reals, or
// their lengths. Nothing shows that these are fair, so a wrong answer is worth a warning and no
// more.
#pragma once

#include "worker/judge/examinee.hpp"

namespace benchdock::host {

/// Returns that warning, if there is cause for it. Honest code may damage its process on such
/// inputs, so nothing else is to be judged there afterwards.
std::optional<std::string> try_far_inputs(Examinee& examinee);

}  // namespace benchdock::host
