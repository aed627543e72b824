// Work with a known difference in cost. An iteration is some units of work; a slower side does
// more of the very same units, so the true ratio does not depend on the compiler or the machine.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace calibration {

/// Does that many iterations, and returns something that depends on them all.
using Work = std::function<std::uint64_t(std::int64_t iterations)>;

/// Does that many units.
using Units = std::function<std::uint64_t(std::int64_t)>;

struct Kind {
  char const* name;
  Units (*make)();
  double units;        // in an iteration
  std::int64_t every;  // the extra work is saved up, and done once in this many iterations
};

std::vector<std::string> kinds();

/// The slowdown that this build is linked with, from extra_work.cpp.
double extra_work();

/// `slowdown` is 0.02 for 2% more work.
Work make_work(std::string const& kind, double slowdown);

}  // namespace calibration
