// Gathers listed benchmarks into cases.
#pragma once

#include "library.hpp"

namespace benchdock::gbench {

using Point = std::vector<std::int64_t>;

/// The benchmarks of one function that have the same parameters.
struct GatheredCase {
  std::string name;
  std::vector<std::string> parameters;  // the arguments, and then `threads` if any has it
  std::vector<Point> points;
  std::vector<Listed> benchmarks;  // one for each point
};

/// A family that cannot join its function's case, as it repeats a name, gets one that ends in _2.
std::vector<GatheredCase> gather_cases(std::vector<Listed> const& listed);

/// The benchmark at that point. If none was registered there, one is added to the first family.
Listed benchmark_at(GatheredCase const& gathered, Point const& point);

}  // namespace benchdock::gbench
