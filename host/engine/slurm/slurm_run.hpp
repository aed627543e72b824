// One run's shards as a Slurm job array, and the shared folder through which they report.
#pragma once

#include "builds/making/pinned_builds.hpp"
#include "engine/request.hpp"
#include "engine/services.hpp"
#include "engine/slurm/job_array.hpp"
#include "store/merge.hpp"

namespace benchdock::host {

class SlurmRun {
 public:
  /// `instances` is the number of instances in the whole plan, for the progress line.
  SlurmRun(Path folder, std::int64_t shards, std::size_t instances, Services services);

  Path const& folder() const { return folder_; }

  /// If this file exists when the job is submitted, the tasks balance their shards by it.
  Path balance_file() const { return folder_ / "balance.json"; }

  /// Returns the id of the job that an earlier command submitted from this folder, unless that job
  /// is known to have ended.
  std::optional<std::string> live_job() const;

  /// Removes the run's own files from the folder, and then the folder itself if it is empty.
  void clear() const;

  /// Returns the results that the tasks have saved so far. A damaged file is skipped with a
  /// warning.
  std::vector<Part> saved_parts() const;

  /// Submits the unfinished shards and returns the job's id, or nothing if every shard is finished.
  std::optional<std::string> submit(std::vector<std::string> const& options,
                                    SlurmRequest const& request, PinnedBuilds const& builds);

  /// Reports progress until every task has ended. If an exception such as Stopped interrupts the
  /// wait, cancels the job and rethrows.
  void follow(std::string const& job);

  /// Returns a message for each unfinished shard, with how its task ended and the end of its log.
  std::vector<std::string> failures() const;

 private:
  /// What a shard's results file held when it was last read.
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
  TaskStates tasks_;  // the last state that squeue gave for each task
};

}  // namespace benchdock::host
