// A Slurm job array, through sbatch, squeue and scancel alone, which need no accounting database.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/observer.hpp"
#include "support/files.hpp"

namespace benchdock::host {

struct TaskState {
  std::string state;  // such as PENDING, RUNNING or TIMEOUT
  std::string node;

  bool has_ended() const;
};

using TaskStates = std::map<std::int64_t, TaskState>;

/// Runs `script` with `words` for each index, in `folder`. Returns the job's id. Throws InputError
/// with Slurm's own words if it is refused.
std::string submit_array(std::vector<std::string> options, std::vector<std::int64_t> const& indices,
                         Path const& folder, Path const& script,
                         std::vector<std::string> const& words, Observer& observer);

/// The log of one task, which goes on across requeues.
Path task_log(Path const& folder, std::int64_t index);

/// The tasks that Slurm still remembers. Nothing, with a warning, if it does not answer.
std::optional<TaskStates> query_array(std::string const& job, Observer& observer);

/// Warns if it fails.
void cancel_array(std::string const& job, Observer& observer);

}  // namespace benchdock::host
