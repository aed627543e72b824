// Keeps the places of a case's allocations from favouring one side.
#pragma once

#include <vector>

namespace benchdock::host {

/// Allocates a few blocks of random size. The kernel starts the heap at a random page, but its
/// contents would otherwise have the same offsets in every worker, and a favourable alignment on
/// one side would look like faster code.
void shift_heap();

/// Fills the heap's holes while it lives. Loading a plugin leaves holes whose sizes follow from the
/// length of its path. A case's blocks would fall into them, and so lie at other distances from
/// each other on each side, in all of its workers alike.
class HeapPlugs {
 public:
  HeapPlugs();
  HeapPlugs(HeapPlugs const&) = delete;
  HeapPlugs& operator=(HeapPlugs const&) = delete;
  ~HeapPlugs();

 private:
  std::vector<void*> plugs_;
};

}  // namespace benchdock::host
