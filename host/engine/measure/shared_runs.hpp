// One run of a program that prints its figures serves all its cases, although each is a group of
// its own, with its own stopping rule. The first group to reach a round runs it, and the others get
// it from here.
#pragma once

#include <set>

#include "engine/work/calibration.hpp"
#include "model/plan.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Returns a key that is equal for the instances that one run serves, or an empty one.
std::string run_key(Instance const& instance, Settings const& settings);

/// Likewise, for groups whose members the same runs serve, one by one.
std::string run_key(Group const& group);

class SharedRuns {
 public:
  struct Run {
    std::shared_ptr<PrintingRun const> printed;
    std::optional<Fault> fault;
    double wall_seconds = 0;
  };

  /// Runs that have taken turns with each other. Only these may be paired, as the machine drifts.
  struct Round {
    std::map<std::string, Run> runs;  // by their keys
    std::set<std::string> takers;     // the groups that have had it, which must not have it again
  };

  /// Returns a round of that number and kind that has all the keys and is new to the group, or
  /// null.
  Round* find(Group const& group, std::size_t number, RunKind kind,
              std::set<std::string> const& keys);

  Round& add(std::size_t number, RunKind kind) {
    return rounds_.emplace(std::pair(number, kind), Round{})->second;
  }

 private:
  std::multimap<std::pair<std::size_t, RunKind>, Round> rounds_;
};

}  // namespace benchdock::host
