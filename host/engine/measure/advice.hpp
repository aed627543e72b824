// What to tell the user of a measurement that is doubtful, or that failed.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Of a body that was optimised away, or that the clock's own cost dominates.
void warn_of_doubtful_time(Samples& samples);

/// Nothing unless other programs are using much of the machine right now.
std::optional<std::string> busy_machine_warning();

/// The shell command that runs the instance alone under a debugger.
std::string repeat_command(Instance const& instance, Settings const& settings, Side const& side);

}  // namespace benchdock::host
