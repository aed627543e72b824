// What to tell the user about a measurement that is doubtful, or that failed.
#pragma once

#include "engine/measure/launcher.hpp"
#include "engine/request.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Adds a warning if the body seems to be optimised away, the clock's own cost dominates it, its
/// cost grows as it runs, or it is far slower in some workers than in the rest.
void warn_of_doubtful_time(Samples& samples, Settings const& settings, Runner const& runner);

/// Collects what a front end needs to run this instance again by itself.
Reproduction reproduction_of(Instance const& instance, Settings const& settings,
                             Samples const& samples, Launcher const& launcher);

}  // namespace benchdock::host
