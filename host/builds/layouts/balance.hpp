// Checks in the symbol tables that the layouts have moved the code as they were meant to.
#pragma once

#include <set>
#include <span>

#include "support/elf.hpp"

namespace benchdock::host {

struct Balance {
  /// The share of the bytes of code, in all sweeps, whose function took each offset once.
  double share = 1;
  std::string example;  // the largest function that did not
};

/// `layouts` holds the functions of each layout. Those in `exempt` are left out of the count.
Balance check_balance(std::span<std::vector<FunctionSymbol> const> layouts,
                      std::set<std::string> const& exempt);

}  // namespace benchdock::host
