// Locks files and folders against other processes.
#pragma once

#include <optional>

#include "support/files.hpp"

namespace benchdock::host {

enum class LockKind { shared, exclusive };

/// Returns a descriptor that holds the lock until it is closed. Returns nothing if the path does
/// not exist, or if another descriptor's lock is in the way. A file system that has no locks always
/// gives one.
std::optional<Descriptor> try_lock(Path const& path, LockKind kind);

}  // namespace benchdock::host
