// One run's shards as a Slurm job array, and the shared folder through which they report.
#pragma once

#include "engine/request.hpp"
#include "engine/services.hpp"
#include "engine/slurm/job_array.hpp"
#include "store/merge.hpp"

namespace benchdock::host {

class SlurmRun {
 public:
  /// `instances` counts those of the whole plan.
  SlurmRun(Path folder, std::int64_t shards, std::size_t instances, Services services);

  Path const& folder() const { return folder_; }

  /// If this file exists when the job is submitted, the tasks balance their shards by it.
  Path balance_file() const { return folder_ / "balance.json"; }

  /// The job that an earlier command submitted from this folder, if it has not ended.
  std::optional<std::string> live_job() const;

  /// Removes the files that a run keeps here, and then the folder, if that leaves it empty.
  void clear() const;

  /// What the tasks have saved so far. A damaged file is passed over, with a warning.
  std::vector<Part> saved_parts() const;

  /// Submits the shards that are not finished, and gives their job; nothing if there are none.
  std::optional<std::string> submit(std::vector<std::string> const& options,
                                    SlurmRequest const& request);

  /// Shows the progress until every task has ended. Cancels the job if anything stops it, such as
  /// Stopped.
  void follow(std::string const& job);

  /// For each shard that is not finished: how its task ended, and the end of its log.
  std::vector<std::string> failures() const;

 private:
  struct Saved {
    std::filesystem::file_time_type written;
    std::size_t instances = 0;
    bool complete = false;
  };

  Path results_file(std::int64_t index) const;
  void look_at_files();
  std::vector<std::int64_t> unfinished() const;
  std::string progress_line(std::string const& job) const;
  void wait_for(std::string const& job);

  Services services_;
  Path folder_;
  std::int64_t shards_;
  std::size_t instances_;
  std::map<std::int64_t, Saved> saved_;
  TaskStates tasks_;  // as each was last seen
};

}  // namespace benchdock::host
