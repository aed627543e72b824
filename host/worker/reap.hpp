// The reaper: a small process that outlives the supervisor, to end what plugins have started. The
// kernel ends the workers themselves when the supervisor dies, but not the workers' children.
#pragma once

#include <string>

namespace benchdock::host {

/// Runs the reaper, by the protocol that is documented at `reap_role`. Returns the exit code.
int serve_as_reaper(std::string const& run_id);

}  // namespace benchdock::host
