// Adds up the memory of a process and of the processes that it has started.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace benchdock::host {

/// Returns the resident bytes of `root` and its running descendants, or 0 if it has none. A page
/// that a fork has left shared counts once. This searches /proc, so it is too slow for every slice.
std::int64_t memory_with_descendants(pid_t root);

}  // namespace benchdock::host
