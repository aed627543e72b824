// Finds the benchmark behind each instance of a case.
#pragma once

#include "parsing/gbench_cases.hpp"

#include "library.hpp"

namespace benchdock::gbench {

using Point = detail::GbenchPoint;
using GatheredCase = detail::GbenchCase<Listed>;

/// Returns the benchmark for a point. If the program registered no benchmark there, this function
/// adds one to the case's first family.
Listed benchmark_at(GatheredCase const& gathered, Point const& point);

}  // namespace benchdock::gbench
