// Tells the user what code layout has to do with a time or a difference.
#pragma once

#include "model/samples.hpp"

namespace benchdock::host {

/// Sets how many layouts the result was measured over, and warns if its time depends on them.
void note_layouts(Samples const& samples, Result& result);

/// For a member of a comparison that found a difference: if its code had only one layout, warns of
/// how to find out whether that is the cause.
void warn_of_one_layout(Samples const& samples, Result& result);

}  // namespace benchdock::host
