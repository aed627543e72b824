// Fits a level to each of a row of nodes, given measured rises between some pairs of them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace benchdock::host {

/// The level at `to` less that at `from`, which must come before it.
struct Rise {
  std::size_t from = 0;
  std::size_t to = 0;
  double value = 0;
  double variance = 0;  // 0 if it is exact
};

struct Level {
  std::size_t node = 0;
  std::size_t origin = 0;  // the first node that rises join it to; the level there is 0
  double value = 0;
  double variance = 0;
};

/// Returns the weighted least-squares level of each node that a rise names, in order. If the
/// rises disagree by more than their variances allow, the levels' variances grow to match.
std::vector<Level> fit_levels(std::span<Rise const> rises);

/// Returns the fitted level of `to` against that of `from`. The rises must join the two.
Level fit_between(std::span<Rise const> rises, std::size_t from, std::size_t to);

}  // namespace benchdock::host
