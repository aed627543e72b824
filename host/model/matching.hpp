// Matches the instances of several builds or results files.
#pragma once

#include "model/plan.hpp"

namespace benchdock::host {

/// What an instance is matched by.
struct Identity {
  std::string_view case_name;
  Params const* params;
  std::string_view settings;  // those in its id
};

/// For each side, the index of its instance, if it has one.
using Match = std::vector<std::optional<std::size_t>>;

/// A parameter that some side lacks is matched at its first value, so adding one removes nothing.
std::vector<Match> match_sides(std::vector<std::vector<Identity>> const& sides);

/// From each side's groups, one group for each instance, with a member for each side that has it.
std::vector<Group> pair_sides(std::vector<std::vector<Group>> sides);

}  // namespace benchdock::host
