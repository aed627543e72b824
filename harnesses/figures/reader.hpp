// Finds the figures in all that one run of a program has printed.
#pragma once

#include <benchdock/harness.hpp>
#include <istream>
#include <span>

#include "declaration.hpp"

namespace figures {

/// With `is_listing`, each rule must find something, unless it is optional. Throws
/// std::runtime_error for what spoils the whole run.
std::vector<benchdock::harness::Figure> read_figures(std::span<Rule const> rules,
                                                     std::istream& output, std::istream& errors,
                                                     bool is_listing);

}  // namespace figures
