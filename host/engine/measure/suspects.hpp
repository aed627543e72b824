// Ends the audit of the members that seem to skip work.
#pragma once

#include "engine/measure/round_runner.hpp"

namespace benchdock::host {

/// The calls of one worker share its luck, so a few workers can make honest code look bad, and a
/// few calls convict nobody. A member in doubt gets further workers from round `first` on, of which
/// only the audited calls are kept.
void confirm_suspicions(RoundRunner& rounds, std::size_t first, Settings const& settings);

}  // namespace benchdock::host
