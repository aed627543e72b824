// Several entries may select one instance, and one entry may have several items in its `expect`.
#include "model/expect.hpp"

#include <algorithm>

namespace benchdock::host {

void Expect::add(Expect const& more) {
  for (auto const& [baseline, speedup] : more.min_speedups) {
    auto& least = find_or_add(min_speedups, baseline);
    least = std::max(least, speedup);
  }
  if (more.max_time) max_time = std::min(*more.max_time, max_time.value_or(*more.max_time));
  for (auto const& bound : more.bounds) {
    if (std::ranges::count(bounds, bound) == 0) bounds.push_back(bound);
  }
}

}  // namespace benchdock::host
