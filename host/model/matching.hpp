// Matches the instances of several builds or results files.
#pragma once

#include "model/plan.hpp"

namespace benchdock::host {

/// The parts of an instance that decide whether it matches an instance of another side.
struct Identity {
  std::string_view case_name;
  Params const* params;
  std::string_view settings;  // the settings suffix of the instance's id
  std::string_view name;      // unless it is empty, it stands for the case and the parameters
  bool is_renamed = false;    // `case_name` is then the one that later sides have
};

/// Holds, for each side, the index of the matching instance, or nothing if that side lacks it.
using Match = std::vector<std::optional<std::size_t>>;

/// Returns one Match for each distinct instance. If only some sides have a parameter, the instance
/// with that parameter's first value matches the instance without it. So adding a parameter to a
/// case does not make its old instances count as removed.
std::vector<Match> match_sides(std::vector<std::vector<Identity>> sides);

/// Returns, for each original name of one program's benchmarks, a name that is unique and that the
/// same benchmark has in another build.
std::vector<std::string> matching_names(std::string const& program,
                                        std::vector<std::string> const& originals);

/// Regroups the instances of all sides for `compare`. Each new group is one instance, with a member
/// for each side that has that instance. The settings are those of the last such side.
std::vector<Group> pair_sides(std::vector<std::vector<Group>> sides,
                              std::vector<std::string>& warnings);

}  // namespace benchdock::host
