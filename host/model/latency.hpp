// The times of single iterations.
#pragma once

#include <cstdint>
#include <vector>

namespace benchdock::host {

/// Bucket i starts at 2^(i / buckets_in_octave) nanoseconds.
inline constexpr std::size_t buckets_in_octave = 32;

double start_of_bucket(double index);

/// Counts times in buckets that are about 2% wide.
struct LatencyCounts {
  std::vector<std::int64_t> counts;
  double worst_ns = 0;

  void add(double time_ns);
  void add(LatencyCounts const& more);

  std::int64_t total() const;
  /// Returns the time that this share of the iterations do not exceed, as the middle of its bucket.
  double quantile(double share) const;
};

struct LatencyBucket {
  double low_ns = 0;
  double high_ns = 0;
  std::int64_t count = 0;
};

struct Latency {
  std::int64_t iterations = 0;
  double median_ns = 0;
  double p99_ns = 0;
  double worst_ns = 0;
  std::vector<LatencyBucket> histogram;  // four buckets for each doubling, without the empty ones
};

}  // namespace benchdock::host
