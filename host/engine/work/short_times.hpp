// Warns of a time that is too short to say much about the code.
#pragma once

#include "model/samples.hpp"
#include "supervisor/runner.hpp"

namespace benchdock::host {

void warn_of_short_time(Samples& samples, Runner const& runner);

}  // namespace benchdock::host
