// Runs Slurm's commands, and parses their output.
#include "engine/slurm/job_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "engine/errors.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns the value for sbatch's --output. Slurm expands % patterns in the whole path, so any % in
/// the folder is doubled. A backslash would turn all patterns off, so it is refused.
std::string log_pattern(Path const& folder) {
  std::string pattern;
  for (char const c : folder.string()) pattern.append(c == '%' ? 2 : 1, c);
  if (pattern.find('\\') == std::string::npos) return pattern + "/shard-%a.log";
  throw RequestRefused(
      "Slurm cannot keep logs in " + folder.string() + ", whose path has a backslash",
      Remedy::move_output);
}

}  // namespace

bool TaskState::has_ended() const {
  constexpr std::array final_states{"COMPLETED", "FAILED",    "CANCELLED",
                                    "TIMEOUT",   "NODE_FAIL", "BOOT_FAIL",
                                    "DEADLINE",  "PREEMPTED", "OUT_OF_MEMORY"};
  return std::ranges::count(final_states, state) > 0;
}

Path task_log(Path const& folder, std::int64_t index) {
  return folder / fmt::format("shard-{}.log", index);
}

std::string submit_array(std::vector<std::string> options, std::vector<std::int64_t> const& indices,
                         Path const& folder, Path const& script,
                         std::vector<std::string> const& words, Observer& observer) {
  // sbatch takes the last of repeated options. So defaults go before the user's options, and the
  // options that benchdock relies on go after them.
  options.insert(options.begin(), {"sbatch", "--job-name=benchdock", "--nodes=1", "--requeue"});
  options.insert(options.end(),
                 {"--parsable", "--array=" + number_ranges(indices), "--chdir=" + folder.string(),
                  "--output=" + log_pattern(folder), "--open-mode=append", script});
  options.insert(options.end(), words.begin(), words.end());
  auto const answer = capture_output(std::move(options));
  auto job = answer.out.substr(0, answer.out.find_first_not_of("0123456789"));
  if (!answer.succeeded || job.empty()) {
    throw InputError("Slurm refused the job: " +
                     (answer.errors.empty() ? answer.out : answer.errors));
  }
  if (!answer.errors.empty()) observer.on_warning(answer.errors);
  return job;
}

std::optional<TaskStates> query_array(std::string const& job, Observer& observer) {
  // The user's SQUEUE_ variables are removed, since they could hide tasks, and a hidden task would
  // look as if it had ended.
  auto const answer = capture_output(
      {"squeue", "--noheader", "--array", "--states=all", "--jobs=" + job, "--format=%K %T %N"},
      "SQUEUE_");
  if (!answer.succeeded && answer.errors.find("Invalid job id") == std::string::npos) {
    observer.on_warning("squeue failed, and will be tried again: " + answer.errors);
    return std::nullopt;
  }
  TaskStates tasks;
  for (auto const& line : split(answer.out, '\n')) {
    std::istringstream fields(line);
    if (std::int64_t index = 0; fields >> index) fields >> tasks[index].state >> tasks[index].node;
  }
  return tasks;
}

void cancel_array(std::string const& job, Observer& observer) {
  if (auto const answer = capture_output({"scancel", job}, "SCANCEL_"); !answer.succeeded) {
    observer.on_warning("job " + job + " may still be running: " + answer.errors);
  }
}

}  // namespace benchdock::host
