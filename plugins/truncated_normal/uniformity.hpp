// Tests whether a sequence looks independent and uniform on [0, 1).
#pragma once

#include <span>
#include <string>

namespace truncated_normal {

/// The first test that the levels fail, or nothing. A right sequence fails with a chance below
/// 1e-9; one of fewer than 1000 is too short for that promise, and passes.
std::string find_nonuniformity(std::span<double const> levels);

}  // namespace truncated_normal
