// Finds the processes that a process has started, to add up their memory or to end them.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>

namespace benchdock::host {

/// Returns the id that was last given to a process or a thread.
pid_t newest_process_id();

/// Returns each descendant with its parent. A member of the root's process group counts even if its
/// parent has ended.
std::map<pid_t, pid_t> descendants_of(pid_t root);

/// Returns the resident bytes of `root` and its running descendants, or 0 if it has none. A page
/// that a fork has left shared counts once. This searches /proc, so it is too slow for every slice.
std::int64_t memory_with_descendants(pid_t root);

/// Kills the descendants of `root`, with the process groups that they lead.
void kill_descendants_of(pid_t root);

}  // namespace benchdock::host
