// Moves a worker's data to other physical pages.
//
// The outer caches are indexed by physical address, so the pages that a process happens to get
// decide which of its cache lines evict each other. This source of between-process variance can
// change a time by a tenth, and lasts as long as the pages do. Moving the pages gives a new random
// layout, far more cheaply than starting a fresh worker.
#pragma once

#include <cstddef>

namespace benchdock::host {

/// Moves the pages, keeping their virtual addresses and contents. Returns how many it moved, which
/// is 0 if the kernel lacks MADV_POPULATE_WRITE (before Linux 5.14).
std::size_t move_pages();

}  // namespace benchdock::host
