// The reaper: a small process that outlives the supervisor, to end what plugins have started. The
// kernel ends the workers themselves when the supervisor dies, but not the workers' children.
#pragma once

#include <string>

namespace benchdock::host {

/// Follows the protocol that `reap_role` describes. Returns the exit code.
int serve_as_reaper(std::string const& run_id);

}  // namespace benchdock::host
