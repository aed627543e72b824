// Catches numbers that were written with a thousands separator or a decimal comma. A comma
// separates values and a point starts a fraction, so these would silently be other numbers.
#pragma once

#include <span>

#include "support/node.hpp"

namespace benchdock::host {

/// Checks a list of numbers. A spelling that makes sense only as one number, such as 1,024, is an
/// error. One that is also a fair list, such as 1,500, or 0,5 among reals, gets a warning.
void check_commas(std::span<NodePtr const> items, bool are_reals, Diagnostics& diagnostics);

/// Warns if an integer is written as 1.000, which is one and not a thousand.
void check_point(Node const& integer, Diagnostics& diagnostics);

}  // namespace benchdock::host
