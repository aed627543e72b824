// Says when other programs kept a threaded case waiting for too long to trust its time.
#pragma once

#include "model/results.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Adds a warning if the instance's threads waited long for other programs.
void note_starvation(Samples const& samples, Result& result);

}  // namespace benchdock::host
