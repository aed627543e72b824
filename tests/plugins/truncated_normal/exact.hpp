// The exact moments and quantiles of tests/data, and requests to compare with them.
#pragma once

#include <ostream>
#include <vector>

#include "truncated_normal/request.hpp"

namespace truncated_normal {

struct Exact {
  Distribution given;
  double mean;
  double stddev;
  std::vector<std::pair<double, double>> quantiles;  // each level, and its value
};

std::vector<Exact> const& exact_cases();

/// Rows that all have the one distribution, which must outlive the request.
Request request_for(Distribution const& given, std::int64_t rows, std::int64_t row_length,
                    std::uint64_t seed = 1);

std::ostream& operator<<(std::ostream& out, Distribution const& given);

}  // namespace truncated_normal
