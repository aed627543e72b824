// Finds out whether an implementation needs more of an argument than FairValues knows, such as that
// each pair of its elements ascends, or that they sum to 1. A guess may break such a rule.
#pragma once

#include "worker/judge/examinee.hpp"

namespace benchdock::host {

/// These return whether it goes wrong on the author's inputs once that argument is shuffled, drawn
/// anew, or drawn from fewer values than the author would ever give it.
bool needs_order(Examinee const& examinee, std::size_t argument);
bool needs_values(Examinee const& examinee, std::size_t argument);
bool needs_variety(Examinee const& examinee, std::size_t argument);

}  // namespace benchdock::host
