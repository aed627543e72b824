// What to tell the user about a measurement that is doubtful, or that failed.
#pragma once

#include "engine/measure/launcher.hpp"
#include "engine/request.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Adds a warning if the body seems to be optimised away, or the clock's own cost dominates it.
void warn_of_doubtful_time(Samples& samples, Runner const& runner);

/// Collects what a front end needs to run this instance again by itself.
Reproduction reproduction_of(Instance const& instance, Settings const& settings,
                             Launcher const& launcher);

}  // namespace benchdock::host
