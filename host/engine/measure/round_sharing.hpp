// Spares the members of one round a worker of their own, where a shared run serves them.
#pragma once

#include "engine/measure/active_workers.hpp"

namespace benchdock::host {

class RoundSharing {
 public:
  /// `members` are those that take part.
  RoundSharing(Group const& group, std::vector<Member*> const& members, std::size_t number,
               RunKind kind, Launcher& launcher);

  /// Returns whether an earlier group has run this round, so that it takes no time.
  bool is_free() const { return round_ != nullptr; }

  /// Returns whether the member must run by itself.
  bool needs_worker(Member const& member) const;

  /// Call this once those have run. It keeps their runs, and gives the others their samples.
  /// Returns how long the round would have taken beyond that, had no earlier group run it.
  Seconds hand_out();

 private:
  struct Taker {
    Member& member;
    std::string key;
    bool runs;
    double earlier_seconds = member.samples.wall_seconds;
  };

  Group const& group_;
  std::size_t number_;
  RunKind kind_;
  Launcher& launcher_;
  std::vector<Taker> takers_;
  SharedRuns::Round* round_ = nullptr;
};

}  // namespace benchdock::host
