// Finds the processes that a process has started, to add up their memory or to end them.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace benchdock::host {

/// Returns the resident bytes of `root` and its running descendants, or 0 if it has none. A page
/// that a fork has left shared counts once. This searches /proc, so it is too slow for every slice.
std::int64_t memory_with_descendants(pid_t root);

/// Kills the descendants of `root`, with the process groups that they lead.
void kill_descendants_of(pid_t root);

}  // namespace benchdock::host
