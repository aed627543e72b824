// Groups the benchmarks that libbenchmark lists into benchdock cases.
#pragma once

#include "library.hpp"

namespace benchdock::gbench {

/// One value for each parameter of a case.
using Point = std::vector<std::int64_t>;

/// A case: the benchmarks of one function that have the same parameters.
struct GatheredCase {
  std::string name;
  std::vector<std::string> parameters;  // the arguments, then `threads` if a benchmark sets it
  std::vector<Point> points;
  std::vector<Listed> benchmarks;  // benchmarks[i] runs points[i]
};

/// Merges the families of each function into one case. A family that has different parameters, or
/// that repeats a point, gets a case of its own whose name ends in _2, _3 and so on.
std::vector<GatheredCase> gather_cases(std::vector<Listed> const& listed);

/// Returns the benchmark for a point. If the program registered no benchmark there, this function
/// adds one to the case's first family.
Listed benchmark_at(GatheredCase const& gathered, Point const& point);

}  // namespace benchdock::gbench
