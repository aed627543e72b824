// Tells how one plan lets through what another would stop.
#pragma once

#include "model/plan.hpp"

namespace benchdock::host {

/// `before` is what the baseline's own manifest makes of the baseline, as `expand` returns it.
/// Returns a sentence for each way in which `after` asks less of those instances.
std::vector<std::string> find_loosening(std::vector<Group> const& before, Plan const& after);

}  // namespace benchdock::host
