// Finds which of a program's readings of its clock began and ended the iterations that it reported.
#pragma once

#include <optional>

#include "worker/programs/heap_page.h"

namespace benchdock::host {

/// Returns the heap's use over the last stretches whose times add up to `timed_ns`, give or take
/// the share `tolerance`. A stretch lies between two marks, and the next pair is untimed. So a
/// search for a count of iterations is left out, and so is what the program does while it pauses.
std::optional<HeapUse> use_while_timed(HeapPage const& page, double timed_ns, double tolerance);

}  // namespace benchdock::host
