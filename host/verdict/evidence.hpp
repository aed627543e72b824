// Gathers the evidence on two instances that took turns.
#pragma once

#include "model/samples.hpp"
#include "verdict/decide.hpp"

namespace benchdock::host {

/// Both must have samples.
Evidence evidence_between(Samples const& baseline, Samples const& candidate, Policy const& policy);

/// Returns whether other programs kept the instance's threads waiting for too long to trust its
/// time.
bool was_starved(Samples const& samples);

/// Returns whether where the linker put the instance's code could pass for a change.
bool has_one_layout(Samples const& samples);

}  // namespace benchdock::host
