// Turns the samples of finished groups into results, and saves them as they come.
#pragma once

#include "engine/planned_run.hpp"
#include "engine/reach/survey.hpp"
#include "engine/schedule/lanes.hpp"
#include "engine/tune/race.hpp"
#include "sides/outside_files.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {

/// Several lanes may use one collector.
class Collector {
 public:
  Collector(RunRequest const& request, PlannedRun& planned, Services const& services,
            std::optional<Recorder>& recorder, Results& results)
      : request_(request),
        comparisons_(planned.plan.comparisons),
        catalogs_(planned.catalogs),
        services_(services),
        recorder_(recorder),
        results_(results) {}

  /// Also runs the further workers that the request asks for, such as for a profile, unless the run
  /// has been stopped. `jobs` is the number of lanes that the group was measured among.
  /// Throws InputError if the run has read one side's data in place of another's.
  void add(Group const& group, std::vector<Samples> samples, Bench& bench, std::size_t jobs = 1);

  /// Does the same for a group that has been tuned. `final` is its part that has the finalists.
  void add_race(Race const& race, Entrants const& finalists, Group const& final,
                std::vector<Samples> samples, Bench& bench);

  /// Takes what the traces have found. Adds the groups that need no measuring, and returns what is
  /// left of the others, which lasts as long as this object.
  std::vector<Group const*> add_traced(std::vector<Group const*> const& groups, Survey survey,
                                       Bench& bench);

 private:
  /// A group that has been traced, and the part of it that is measured.
  struct TracedGroup {
    Group const* whole;
    GroupReach reach;
    Group measured;

    bool needs_workers() const;
  };

  bool has_own_files(Instance const& instance, Samples const& samples) const;
  void read_files(Group const& group, Instance const& instance, Launcher const& launcher,
                  Samples& samples) const;
  void add_reach(TracedGroup const& group, Launcher const& launcher, Results& part) const;
  void fail_if_mixed_up(Group const& group, std::vector<Samples>& samples) const;
  Results judge(Group const& group, std::vector<Samples>& samples, Bench& bench) const;
  void record(Group const& group, std::vector<Samples> const& samples, Results part,
              Launcher& launcher, std::size_t jobs);
  void note_loaded(std::string const& name, std::size_t side);

  RunRequest const& request_;
  std::size_t comparisons_;
  Catalogs& catalogs_;
  Services const& services_;
  std::map<std::int64_t, TracedGroup> traced_;  // by their positions
  mutable std::mutex mutex_;                    // for `catalogs_`, and the members that follow
  OutsideFiles outside_files_{catalogs_.sides()};
  std::optional<Recorder>& recorder_;
  Results& results_;
  std::set<std::pair<std::size_t, std::string>> noted_;
};

}  // namespace benchdock::host
