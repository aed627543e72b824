// Catches the name of a metric that is mistyped, which would otherwise pass every gate.
#pragma once

#include "engine/observer.hpp"
#include "engine/request.hpp"
#include "model/results.hpp"

namespace benchdock::host {

/// Throws RunError if the settings declare a counter that no result has. If some instance was left
/// out, was skipped or has failed, the name may be meant for it, so the observer only gets a
/// warning.
void require_known_metrics(std::span<Settings const* const> settings, RunRequest const& request,
                           Results const& results, Observer& observer);
void require_known_metrics(Plan const& plan, RunRequest const& request, Results const& results,
                           Observer& observer);

}  // namespace benchdock::host
