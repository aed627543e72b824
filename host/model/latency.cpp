// Counts the times of single iterations.
#include "model/latency.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace benchdock::host {

double start_of_bucket(double index) { return std::exp2(index / buckets_in_octave); }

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

std::int64_t LatencyCounts::total() const { return std::reduce(counts.begin(), counts.end()); }

double LatencyCounts::quantile(double share) const {
  auto const rank = share * total();
  std::size_t index = 0;
  for (double seen = 0; index + 1 < counts.size() && (seen += counts[index]) < rank;) ++index;
  return std::min(start_of_bucket(index + 0.5), worst_ns);
}

}  // namespace benchdock::host
