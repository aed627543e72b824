// A function or a file that differs between two sides.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace benchdock::host {

/// It has either `function` or `file`.
struct Change {
  std::string function;
  std::string object;  // the name of the executable or library that holds the function
  std::string file;    // by its path within its side, if it lies there
  std::string reason;  // why the whole file counts, if that is not simply for its contents

  auto operator<=>(Change const&) const = default;
};

/// Each list has what one part of a run has not benchmarked, in order, if that is known.
inline std::optional<std::vector<Change>> missed_by_both(
    std::optional<std::vector<Change>> const& one,
    std::optional<std::vector<Change>> const& other) {
  if (!one || !other) return std::nullopt;
  std::vector<Change> both;
  std::ranges::set_intersection(*one, *other, std::back_inserter(both));
  return both;
}

}  // namespace benchdock::host
