// Decides which of the sides' shared objects are their plugins.
#pragma once

#include "sides/side.hpp"

namespace benchdock::host {

/// Sets each side's `plugins`, and returns warnings. Throws InputError if a side has a file that
/// may be a plugin but cannot be read, or has two builds of one with no way to choose.
std::vector<std::string> choose_plugins(std::vector<Side>& sides);

/// Throws InputError if the side has no plugin and no program.
void require_benchmarks(Side const& side);

}  // namespace benchdock::host
