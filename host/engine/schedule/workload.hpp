// Holds the groups that a run has yet to finish, and measures them on lanes where they allow it.
#pragma once

#include "engine/measure/group.hpp"
#include "engine/schedule/collector.hpp"

namespace benchdock::host {

/// A group that is not yet in the results.
struct Pending {
  Group const* group = nullptr;
  bool runs_alone = true;
  bool is_done = false;
  std::unique_ptr<GroupMeasurement> measurement;
  double urgency = 0;  // under a budget, the highest gets the next visit
};

class Workload {
 public:
  /// A step gets a group whose measurement exists. It may be called again for the same group, with
  /// a new measurement, if the group turns out to need the whole machine.
  using Step = std::function<void(Pending& pending, Bench& bench)>;

  /// `jobs` is as in RunRequest.
  Workload(std::vector<Group const*> const& groups, std::size_t comparisons, std::int64_t jobs,
           Bench& bench, Collector& collector);

  std::vector<Pending*> unfinished();

  /// Returns how many groups can be measured at once.
  std::size_t width() const { return lanes_ ? lanes_->count() : 1; }

  /// Takes a step for each of the groups: several at once, and then those that run alone.
  void for_each(std::vector<Pending*> const& groups, Step const& step);

  /// Runs the group's last workers, unless the run has been stopped, and adds it to the results.
  /// A stopped run leaves the group unfinished if only those workers could clear one of its
  /// members.
  void finish(Pending& pending, Bench& bench);

  void retire_idle_workers();

 private:
  void take_step(Step const& step, Pending& pending, Bench& bench) const;

  std::vector<Pending> all_;
  std::size_t comparisons_;
  Bench& bench_;
  Collector& collector_;
  std::optional<Lanes> lanes_;
};

}  // namespace benchdock::host
