// Tests whether a sequence looks independent and uniform on [0, 1).
#pragma once

#include <span>
#include <string>

namespace truncated_normal {

/// Describes the first test that the levels fail, or returns "". A uniform sequence fails with
/// probability below 1e-9. A sequence of fewer than 1000 is too short to test, and always passes.
std::string find_nonuniformity(std::span<double const> levels);

}  // namespace truncated_normal
