// Finds out by tracing whether the changes between the sides reach the members of one group.
#pragma once

#include "engine/reach/side_changes.hpp"

namespace benchdock::host {

struct MemberReach {
  Samples samples;  // of its traced workers, without their times
  std::vector<Change> reached_by;
  bool is_unchanged = false;
};

struct GroupReach {
  enum class Outcome {
    untraced,
    refused,   // the system does not allow tracing
    spoilt,    // a member has failed, perhaps because other groups were traced beside it
    mixed_up,  // every member has failed, since one has used another side's file
    traced
  };

  Outcome outcome = Outcome::untraced;
  std::vector<MemberReach> members;  // the baseline itself is never unchanged
};

/// No trace begins after `deadline`.
GroupReach trace_group(Group const& group, SideChanges& changes, TraceBench& bench,
                       Clock::time_point deadline);

/// Returns the reach of a group that the same runs of a program serve as one that has been traced.
GroupReach reach_by_same_runs(Group const& group, GroupReach traced, Launcher const& launcher);

}  // namespace benchdock::host
