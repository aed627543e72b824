// The main loop of a worker process.
#pragma once

#include <sys/types.h>

namespace benchdock::host {

/// Does the supervisor's jobs until the supervisor closes the socket. Returns the exit code.
int serve_as_worker(pid_t supervisor);

}  // namespace benchdock::host
