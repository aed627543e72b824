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

/// Returns the words that name the job to squeue or scancel. `option` goes before its number.
std::vector<std::string> with_job(std::vector<std::string> words, std::string const& job,
                                  std::string const& option) {
  auto const parts = split(job, ';');
  if (parts.size() > 1) words.push_back("--clusters=" + parts[1]);
  words.push_back(option + parts.at(0));
  return words;
}

/// Returns advice if the array has an index that the cluster does not allow, and otherwise nothing.
std::string array_size_advice(std::int64_t last_index) {
  if (!find_program("scontrol")) return {};
  for (auto const& line : split(capture_output({"scontrol", "show", "config"}).out, '\n')) {
    if (!line.starts_with("MaxArraySize")) continue;
    std::int64_t const size = std::strtoll(line.c_str() + line.find('=') + 1, nullptr, 10);
    if (last_index < size) break;
    if (size < 2) return "\nThis cluster allows no job arrays; submit each --shard I/N as a job";
    return fmt::format("\nThis cluster's MaxArraySize is {}, so use at most {} shards", size,
                       size - 1);
  }
  return {};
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
  // With --quiet, which may be cut short, sbatch would not print the job's id.
  std::erase_if(options, [](std::string const& word) {
    return word.starts_with("--qu") && std::string_view("--quiet").starts_with(word);
  });
  // sbatch takes the last of repeated options. So defaults go before the user's options, and the
  // options that benchdock relies on go after them.
  options.insert(options.begin(), {"sbatch", "--job-name=benchdock", "--nodes=1", "--requeue"});
  options.insert(options.end(),
                 {"--parsable", "--array=" + number_ranges(indices), "--chdir=" + folder.string(),
                  "--output=" + log_pattern(folder), "--open-mode=append", script});
  options.insert(options.end(), words.begin(), words.end());
  auto const answer = capture_output(std::move(options));
  auto job = first_line(answer.out);
  if (answer.succeeded && answer.out.empty()) {
    throw JobLost(
        "sbatch took the job but printed no id, so it cannot be followed or cancelled. When it has "
        "ended, --resume merges its results from " +
        folder.string());
  }
  if (!answer.succeeded || job.find_first_of("0123456789") != 0) {
    throw InputError(
        "Slurm refused the job: " + (answer.errors.empty() ? answer.out : answer.errors) +
        array_size_advice(indices.back()));
  }
  if (!answer.errors.empty()) observer.on_warning(answer.errors);
  return job;
}

std::optional<TaskStates> query_array(std::string const& job, Observer& observer) {
  // The user's SQUEUE_ variables are removed, since they could hide tasks, and a hidden task would
  // look as if it had ended.
  auto const answer = capture_output(
      with_job({"squeue", "--noheader", "--array", "--states=all", "--format=%K %T %N"}, job,
               "--jobs="),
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
  if (auto const answer = capture_output(with_job({"scancel"}, job, ""), "SCANCEL_");
      !answer.succeeded) {
    observer.on_warning("job " + job + " may still be running: " + answer.errors);
  }
}

}  // namespace benchdock::host
