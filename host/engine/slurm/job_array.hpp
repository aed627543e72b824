// Submits, queries and cancels a Slurm job array. It uses only sbatch, squeue, scontrol and
// scancel, which need no accounting database.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engine/observer.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace benchdock::host {

struct TaskState {
  std::string state;  // such as PENDING, RUNNING or TIMEOUT
  std::string node;

  bool has_ended() const;
};

using TaskStates = std::map<std::int64_t, TaskState>;

/// A job may be running, but its id is unknown.
struct JobLost : InputError {
  using InputError::InputError;
};

/// Submits one task for each index, which runs `script` in `folder` with `words` as its arguments.
/// Returns the job's id, followed by ";CLUSTER" if it went to another cluster. Throws InputError
/// with Slurm's own message if the job is refused.
std::string submit_array(std::vector<std::string> options, std::vector<std::int64_t> const& indices,
                         Path const& folder, Path const& script,
                         std::vector<std::string> const& words, Observer& observer);

/// Returns the path of one task's log. A requeued task appends to its earlier log.
Path task_log(Path const& folder, std::int64_t index);

/// Returns the state of each task that Slurm still remembers. If squeue fails, warns and returns
/// nothing.
std::optional<TaskStates> query_array(std::string const& job, Observer& observer);

/// Cancels all the tasks of the job. Warns if scancel fails.
void cancel_array(std::string const& job, Observer& observer);

}  // namespace benchdock::host
