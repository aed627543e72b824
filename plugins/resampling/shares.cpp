// Compares counts with their binomial distributions.
#include "resampling/shares.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace resampling {

std::vector<double> histogram(std::span<std::int64_t const> labels, std::size_t classes) {
  std::vector<double> counts(classes);
  for (auto const label : labels) ++counts.at(label);
  return counts;
}

std::string find_wrong_share(std::span<std::int64_t const> labels, std::span<double const> weights,
                             double errors) {
  auto const counts = histogram(labels, weights.size());
  auto const total = static_cast<double>(labels.size());
  double const sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    double const share = sum > 0 ? weights[i] / sum : 0;
    // A small count is far from normal, so its variance is taken as at least 1.
    double const variance = share == 0 ? 0 : std::max(total * share * (1 - share), 1.0);
    if (std::abs(counts[i] - total * share) > errors * std::sqrt(variance)) {
      return fmt::format("class {}: expected about {:.0f} of {} outputs, found {}", i,
                         total * share, total, counts[i]);
    }
  }
  return {};
}

}  // namespace resampling
