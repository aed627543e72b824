// Submits the shards, follows the job, and collects the results. Progress is read from the shards'
// results files, so that Slurm seldom has to be queried.
#include "engine/slurm/slurm_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "store/file.hpp"
#include "store/recorder.hpp"
#include "support/error.hpp"
#include "support/job_control.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// The start of the script that each task runs. The request's `start_shard` follows it.
constexpr std::string_view task_preamble = R"(#!/bin/sh
# One shard of a benchdock run. Arguments: WORKING_FOLDER RESULTS_FOLDER SHARDS BALANCE COMMAND...
cd "$1" && [ -x "$5" ] || {
  echo "$(uname -n) cannot reach $1 or $5; the nodes need both in a shared folder"
  exit 2
}
out=$2/shard-$SLURM_ARRAY_TASK_ID.json shard=$SLURM_ARRAY_TASK_ID/$3 balance=$4
export BENCHDOCK_PINNED_BUILDS="$2/builds.json"
shift 4
)";

/// How long NFS may go on denying that a new file exists.
constexpr Seconds max_file_delay{60};

/// A polling timer that slows down. Its interval is a quarter of the time since it was made, kept
/// between `shortest` and `longest`.
class Backoff {
 public:
  Backoff(Seconds shortest, Seconds longest) : shortest_(shortest), longest_(longest) {}

  bool is_due() {
    auto const now = Clock::now();
    if (now - last_ < std::clamp<Seconds>((now - began_) / 4, shortest_, longest_)) return false;
    last_ = now;
    return true;
  }

 private:
  Seconds shortest_;
  Seconds longest_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point last_ = began_;
};

bool have_ended(TaskStates const& tasks) {
  return std::ranges::all_of(tasks, [](auto const& task) { return task.second.has_ended(); });
}

std::string end_of_log(Path const& log) {
  constexpr std::size_t max_lines = 5;
  return join(last_lines(read_if_present(log), max_lines), "\n  ");
}

}  // namespace

SlurmRun::SlurmRun(Path folder, std::int64_t shards, std::size_t instances, Services services)
    : services_(std::move(services)),
      folder_(std::move(folder)),
      shards_(shards),
      instances_(instances) {}

Path SlurmRun::results_file(std::int64_t index) const {
  return folder_ / fmt::format("shard-{}.json", index);
}

std::optional<std::string> SlurmRun::live_job() const {
  auto job = read_if_present(folder_ / "job");
  if (job.empty()) return std::nullopt;
  auto const tasks = query_array(job, services_.observer);
  return tasks && have_ended(*tasks) ? std::nullopt : std::optional(std::move(job));
}

void SlurmRun::clear() const {
  std::error_code error;
  for (auto const& entry : std::filesystem::directory_iterator(folder_, error)) {
    auto const name = entry.path().filename().string();
    if (name.starts_with("shard-") || name == "job" || name == "task.sh" ||
        name == "balance.json" || name == "builds.json") {
      remove(entry.path(), error);
    }
  }
  remove(folder_, error);
}

std::vector<Part> SlurmRun::saved_parts() const {
  std::vector<Part> parts;
  for (std::int64_t index = 1; index <= shards_; ++index) {
    auto const file = results_file(index);
    try {
      if (exists(file)) parts.push_back({file, read_saved(file)});
    } catch (InputError const& error) {
      services_.observer.on_warning(error.what());
    }
  }
  return parts;
}

void SlurmRun::look_at_files() {
  for (auto const index : unfinished()) {
    std::error_code error;
    auto const written = last_write_time(results_file(index), error);
    if (error || written == saved_[index].written) continue;
    try {
      auto const results = read_results(results_file(index));
      saved_[index] = {written, results.results.size(), results.complete};
    } catch (InputError const&) {
      saved_[index] = {};  // On NFS, a file can go stale while it is read.
    }
  }
}

std::vector<std::int64_t> SlurmRun::unfinished() const {
  std::vector<std::int64_t> indices;
  for (std::int64_t index = 1; index <= shards_; ++index) {
    if (!saved_.contains(index) || !saved_.at(index).complete) indices.push_back(index);
  }
  return indices;
}

std::optional<std::string> SlurmRun::submit(std::vector<std::string> const& options,
                                            SlurmRequest const& request,
                                            PinnedBuilds const& builds) {
  look_at_files();
  auto const indices = unfinished();
  if (indices.empty()) return std::nullopt;
  tasks_.clear();
  create_directories(folder_);
  replace_file(folder_ / "task.sh", std::string(task_preamble) + request.start_shard);
  builds.save(folder_ / "builds.json");
  std::vector<std::string> words{resolve_path("."), folder_, std::to_string(shards_),
                                 exists(balance_file()) ? balance_file() : ""};
  words.insert(words.end(), request.command.begin(), request.command.end());
  auto job =
      submit_array(options, indices, folder_, folder_ / "task.sh", words, services_.observer);
  services_.observer.on_notice(fmt::format(
      "submitted shard{} {} of {} as job {}; the logs are in {}", indices.size() > 1 ? "s" : "",
      number_ranges(indices), shards_, job, folder_.string()));
  return job;
}

std::string SlurmRun::progress_line(std::string const& job) const {
  std::size_t instances = 0;
  for (auto const& [index, saved] : saved_) instances += saved.instances;
  auto const open = unfinished();
  std::map<std::string, int> states;
  for (auto const index : open)
    ++states[tasks_.contains(index) ? tasks_.at(index).state : "queued"];
  auto line = fmt::format("[{}/{}] job {}: {} finished", instances, instances_, job,
                          count_of(shards_ - open.size(), "shard"));
  for (auto const& [state, count] : states) line += fmt::format(", {} {}", count, lower(state));
  return line;
}

void SlurmRun::wait_for(std::string const& job) {
  Backoff files(Seconds(0.2), Seconds(2));
  Backoff slurm(Seconds(2), Seconds(30));
  std::optional<Clock::time_point> ended;
  auto const awaits_file = [&](std::int64_t index) {
    // A task that was last seen running has since been forgotten by Slurm, and may have ended well.
    return tasks_.contains(index) &&
           (tasks_[index].state == "COMPLETED" || !tasks_[index].has_ended()) &&
           Clock::now() - *ended < max_file_delay;
  };
  for (std::string shown;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
    throw_if_stopped(services_.stop);
    suspend_if_asked([](bool /*paused*/) {});
    if (!files.is_due()) continue;
    if (auto const tasks =
            !ended && slurm.is_due() ? query_array(job, services_.observer) : std::nullopt) {
      for (auto const& [index, task] : *tasks) tasks_[index] = task;
      if (have_ended(*tasks)) ended = Clock::now();
    }
    look_at_files();
    if (auto const line = progress_line(job); std::exchange(shown, line) != line) {
      services_.observer.on_job_progress(line);
    }
    auto const open = unfinished();
    if (open.empty() || (ended && std::ranges::none_of(open, awaits_file))) return;
  }
}

void SlurmRun::follow(std::string const& job) {
  try {
    replace_file(folder_ / "job", job);
    wait_for(job);
    services_.observer.on_job_progress("");
  } catch (...) {
    services_.observer.on_job_progress("");
    services_.observer.on_notice("cancelling job " + job);
    cancel_array(job, services_.observer);
    throw;
  }
}

std::vector<std::string> SlurmRun::failures() const {
  std::vector<std::string> failures;
  for (auto const index : unfinished()) {
    auto const task = tasks_.contains(index) ? tasks_.at(index) : TaskState{};
    auto text = fmt::format("shard {}/{} did not finish", index, shards_);
    if (task.has_ended()) text += ": " + task.state;
    if (!task.node.empty()) text += " on " + task.node;
    if (auto const log = task_log(folder_, index); exists(log)) {
      text += "; " + log.string() + " ends:\n  " + end_of_log(log);
    } else if (task.state != "CANCELLED") {
      text += "; it left no log. Is " + folder_.string() + " shared with the nodes, at that path?";
    }
    failures.push_back(text);
  }
  return failures;
}

}  // namespace benchdock::host
