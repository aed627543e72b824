// Tries the integer arguments that an op's author did not think of, such as a range that is empty
// or ends with a word.
#pragma once

#include "support/units.hpp"
#include "worker/judge/examinee.hpp"

namespace benchdock::host {

/// Changes one integer of an input at a time, for about `time` in all. Throws Error with BD_WRONG
/// if an answer is wrong.
void try_other_numbers(Examinee& examinee, std::span<FairInput const> inputs, Seconds time);

}  // namespace benchdock::host
