// Eight buckets make a bar of the histogram.
#include "stats/latency.hpp"

#include <algorithm>
#include <numeric>

namespace benchdock::host {
namespace {

constexpr std::size_t buckets_in_bar = 8;

}  // namespace

Latency summarise(LatencyCounts const& counts) {
  Latency latency{counts.total(), counts.quantile(0.5), counts.quantile(0.99), counts.worst_ns};
  for (std::size_t first = 0; first < counts.counts.size(); first += buckets_in_bar) {
    auto const last = std::min(first + buckets_in_bar, counts.counts.size());
    if (auto const count = std::reduce(counts.counts.begin() + first, counts.counts.begin() + last);
        count > 0)
      latency.histogram.push_back(
          {start_of_bucket(first), start_of_bucket(first + buckets_in_bar), count});
  }
  return latency;
}

}  // namespace benchdock::host
