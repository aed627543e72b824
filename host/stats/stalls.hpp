// Removes from each slice the time for which the machine stalled its worker.
#pragma once

#include "model/samples.hpp"

namespace benchdock::host {

/// Adds a timed slice to the totals, and without its stalls to the round's turns. `place` is as in
/// Turn.
void add_slice(Samples& samples, std::size_t round, Grant const& grant, Slice const& slice,
               int place = 0);

}  // namespace benchdock::host
