// Tells the user what code layout has to do with a time or a difference.
#pragma once

#include "model/samples.hpp"

namespace benchdock::host {

/// Sets how many layouts the result was measured over, and warns if its time depends on them.
void note_layouts(Samples const& samples, Result& result);

/// Marks a difference as possibly due to layout if one of its two members had code in only one, and
/// warns in that member's result of how to find out.
void doubt_difference(Samples const& samples, Result& result, Comparison& comparison);

}  // namespace benchdock::host
