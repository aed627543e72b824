// A percentile is read from the buckets, and eight of those make a bar of the histogram.
#include "stats/latency.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace benchdock::host {
namespace {

constexpr std::size_t buckets_in_bar = 8;

double start_of_bucket(double index) { return std::exp2(index / buckets_in_octave); }

/// Returns the middle of the bucket that holds the time of that rank, counted from 1.
double time_at_rank(LatencyCounts const& all, double rank) {
  std::size_t index = 0;
  for (double seen = 0; index + 1 < all.counts.size() && (seen += all.counts[index]) < rank;)
    ++index;
  return std::min(start_of_bucket(index + 0.5), all.worst_ns);
}

}  // namespace

Latency summarise(LatencyCounts const& counts) {
  auto const total = std::reduce(counts.counts.begin(), counts.counts.end());
  Latency latency{total, time_at_rank(counts, 0.5 * total), time_at_rank(counts, 0.99 * total),
                  counts.worst_ns};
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
