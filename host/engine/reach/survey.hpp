// Traces the groups of a comparison, on all cores, before any of them is measured.
#pragma once

#include "engine/reach/trace_group.hpp"

namespace benchdock::host {

struct Survey {
  std::map<std::int64_t, GroupReach> groups;  // by their positions
  std::optional<std::vector<Change>> not_benchmarked;
  std::optional<std::string> warning;
};

/// Traces those of the groups that are to measure only what has changed. With a deadline, it takes
/// at most half of the time that is left. Throws Stopped.
Survey survey_groups(std::vector<Group const*> const& groups, Catalogs& catalogs,
                     Launcher const& launcher, std::optional<Clock::time_point> deadline);

/// Returns the group without its unchanged members.
Group to_measure(Group group, GroupReach const& reach);

}  // namespace benchdock::host
