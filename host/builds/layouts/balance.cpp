// Counts the different offsets within a 64-byte line that each function takes in a sweep.
#include "builds/layouts/balance.hpp"

#include <algorithm>
#include <map>

#include "model/layouts.hpp"

namespace benchdock::host {

Balance check_balance(std::span<std::vector<FunctionSymbol> const> layouts,
                      std::set<std::string> const& exempt) {
  Balance balance;
  double all = 0;
  double balanced = 0;
  std::uint64_t largest = 0;
  for (std::size_t start = 0; start < layouts.size(); start += sweep_length) {
    auto const sweep = layouts.subspan(start, std::min(sweep_length, layouts.size() - start));
    // Static functions of several files may share a name, so the size is part of the key.
    std::map<std::pair<std::string_view, std::uint64_t>, std::set<std::uint64_t>> steps;
    for (auto const& functions : sweep) {
      for (auto const& function : functions) {
        if (!exempt.contains(function.name))
          steps[{function.name, function.size}].insert(function.address % 64 / 16);
      }
    }
    for (auto const& [function, taken] : steps) {
      auto const [name, size] = function;
      all += size;
      if (taken.size() >= sweep.size()) {
        balanced += size;
      } else if (size > largest) {
        largest = size;
        balance.example = name;
      }
    }
  }
  if (all > 0) balance.share = balanced / all;
  return balance;
}

}  // namespace benchdock::host
