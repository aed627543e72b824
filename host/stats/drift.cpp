// Estimates drift from the scatter of the ratios. Only the half of the ratios that lie closest
// together is used, so real changes in the other half do not widen the threshold.
#include "stats/drift.hpp"

#include <algorithm>
#include <cmath>

namespace benchdock::host {

double drift_threshold(std::vector<double> ratios) {
  constexpr double min_threshold = 0.25;
  constexpr double max_threshold = 0.6;
  constexpr std::size_t min_ratios = 8;
  if (ratios.size() < min_ratios) return min_threshold;
  std::ranges::sort(ratios);
  auto const last = ratios.size() / 2 - 1;
  auto narrowest = ratios.back() / ratios.front();
  for (std::size_t i = 0; i + last < ratios.size(); ++i)
    narrowest = std::min(narrowest, ratios[i + last] / ratios[i]);
  // In a sample of one or two dozen normal values, the narrowest half spans about one standard
  // deviation.
  constexpr double deviations = 4;
  return std::clamp(std::ceil(100 * (std::pow(narrowest, deviations) - 1)) / 100, min_threshold,
                    max_threshold);
}

}  // namespace benchdock::host
