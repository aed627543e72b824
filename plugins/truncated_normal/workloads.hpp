// The parameters that the cases and the benchmarks sample.
#pragma once

#include <limits>
#include <vector>

#include "common/random/philox.hpp"
#include "truncated_normal/request.hpp"

namespace truncated_normal {

/// A case's distributions: the mean is 0, the standard deviation is 1, and each row's bounds are
/// drawn uniformly from [from, from + range).
struct Workload {
  struct Bound {
    double from;
    double range = 0;
  };

  char const* name;
  char const* doc;
  std::int64_t rows;
  std::int64_t samples;
  Bound min;
  Bound max;
};

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

inline constexpr Workload workloads[] = {
    {"general", "From a bound in [0, 1) for each row, up to 5", 1000, 1000, {0, 1}, {5}},
    {"two_sd", "Within two standard deviations", 10000, 100, {-2}, {2}},
    {"one_tail", "Beyond two standard deviations", 10000, 100, {2}, {unbounded}},
    {"narrow", "Within one standard deviation", 10000, 100, {-1}, {1}},
    {"far_tail", "Beyond 40 standard deviations", 10000, 100, {40}, {unbounded}},
    {"per_element", "Other bounds for every sample", 1000000, 1, {-3, 4}, {1.25, 3.75}},
};

/// Returns the mean, stddev, min and max of each row.
template <class T>
BasicDistribution<std::vector<T>> make_rows(Workload const& workload, std::int64_t rows,
                                            std::uint64_t seed) {
  using Column = std::vector<T>;
  BasicDistribution<Column> made{Column(rows, 0), Column(rows, 1), Column(rows), Column(rows)};
  for (std::int64_t row = 0; row < rows; ++row) {
    auto const bits = philox::block(~seed, row);  // ~seed keeps these independent of the samples.
    auto const draw = [&](Workload::Bound bound, int word) {
      return static_cast<T>(bound.from + bound.range * philox::to_float(bits.words[word]));
    };
    made.min[row] = draw(workload.min, 0);
    made.max[row] = draw(workload.max, 1);
  }
  return made;
}

}  // namespace truncated_normal
