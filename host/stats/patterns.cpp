// Compares the two ends of each worker, and the workers with each other.
#include "stats/patterns.hpp"

#include <algorithm>

#include "stats/turns.hpp"

namespace benchdock::host {

bool cost_grows(Series const& series) {
  constexpr std::size_t min_workers = 4;
  constexpr double min_typical_growth = 1.15;
  std::vector<double> growths;
  for (auto const& turns : series) {
    auto const third = std::ssize(turns) / 3;
    if (third == 0) continue;
    growths.push_back(typical_cost({turns.end() - third, turns.end()}) /
                      typical_cost({turns.begin(), turns.begin() + third}));
  }
  if (growths.size() < min_workers) return false;
  std::ranges::sort(growths);
  return growths[growths.size() / 2] > min_typical_growth && growths[growths.size() / 8] > 1.02;
}

std::size_t count_slow_workers(Series const& series) {
  std::vector<double> costs;
  for (auto const& turns : series) {
    if (!turns.empty()) costs.push_back(typical_cost(turns));
  }
  std::ranges::sort(costs);
  return std::ranges::count_if(
      costs, [&](double cost) { return cost > slow_worker_factor * costs[costs.size() / 2]; });
}

}  // namespace benchdock::host
