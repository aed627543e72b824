// Moves a worker's data to other physical pages.
//
// The outer caches are indexed by physical address, so the pages that a process happens to get
// decide which of its lines evict each other. That luck is worth up to a tenth of the time, and
// lasts as long as the pages do. Moving them draws it anew, far more cheaply than a fresh worker.
#pragma once

#include <cstddef>

namespace benchdock::host {

/// Addresses and contents stay as they are. Returns the number of pages that it moved, which is 0
/// where the kernel lacks the means (before Linux 5.14).
std::size_t move_pages();

}  // namespace benchdock::host
