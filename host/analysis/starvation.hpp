// Says when other programs kept a threaded case waiting for too long to trust its time.
#pragma once

#include "model/results.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Adds a warning if the instance's threads waited long for other programs.
void note_starvation(Samples const& samples, Result& result);

/// Makes the verdict `unsure` if threads starved, and the sides divide their work differently.
/// Threads that starve take turns on a core, so their time follows their total work. On idle cores
/// it follows the busiest thread's, and the verdict could be the opposite.
void doubt_starved(Samples const& baseline, Samples const& candidate, Comparison& comparison);

}  // namespace benchdock::host
