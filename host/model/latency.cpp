// Counts the times of single iterations.
#include "model/latency.hpp"

#include <algorithm>
#include <cmath>

namespace benchdock::host {

void LatencyCounts::add(double time_ns) {
  auto const index =
      static_cast<std::size_t>(buckets_in_octave * std::log2(std::max(time_ns, 1.0)));
  counts.resize(std::max(counts.size(), index + 1));
  ++counts[index];
  worst_ns = std::max(worst_ns, time_ns);
}

void LatencyCounts::add(LatencyCounts const& more) {
  counts.resize(std::max(counts.size(), more.counts.size()));
  for (std::size_t i = 0; i < more.counts.size(); ++i) counts[i] += more.counts[i];
  worst_ns = std::max(worst_ns, more.worst_ns);
}

}  // namespace benchdock::host
