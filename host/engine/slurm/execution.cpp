// run, check and compare with --slurm.
#include <unistd.h>

#include "cli/cluster.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/signals.hpp"
#include "engine/execution.hpp"
#include "engine/resume.hpp"
#include "engine/slurm/slurm_run.hpp"
#include "model/results_json.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {
namespace {

Path task_folder(Invocation const& invocation) {
  auto const out = invocation.value("out");
  if (out && !is_stream(resolve_path(*out))) return resolve_path(*out).concat(".slurm");
  return resolve_path("benchdock-" + std::to_string(::getpid()) + ".slurm");
}

/// This command line, without what only the submitting side acts on.
std::vector<std::string> task_command(Invocation const& invocation, Mode mode,
                                      Path const& balance) {
  constexpr std::array own_flags{"out", "format", "resume", "balance"};
  std::vector<std::string> words{own_executable(), name_of(mode)};
  for (auto const& [name, value] : invocation.flags) {
    if (name.starts_with("slurm") || std::ranges::count(own_flags, name) > 0) continue;
    words.push_back("--" + name + (value.empty() ? "" : "=" + value));
  }
  if (exists(balance)) words.push_back("--balance=" + balance.string());
  words.emplace_back("--");
  words.insert(words.end(), invocation.words.begin(), invocation.words.end());
  return words;
}

/// Throws InputError unless what the tasks have saved is of this plan, build and count of shards.
void require_own_parts(SlurmRun const& run, Sides& sides, Results expected, std::int64_t shards) {
  for (auto& part : run.saved_parts()) {
    expected.shard = Shard{part.results.shard.value_or(Shard{}).index, shards};
    require_resumable(part.results, sides, expected);
  }
}

void start_afresh(SlurmRun const& run, ShardingOptions const& sharding) {
  if (auto const job = run.live_job()) {
    throw InputError("job " + *job + " is still working in " + run.folder().string() +
                     "; add --resume to rejoin it, or cancel it with scancel");
  }
  run.clear();
  if (sharding.balance.results.empty()) return;
  // A copy, so that a task that starts late or again makes the same cut as the others.
  create_directories(run.folder());
  replace_file(run.folder() / "balance.json", write_results(sharding.balance));
}

/// Replaces `results`, which has nothing measured yet, with what the tasks have saved.
void collect(SlurmRun const& run, Results& results) {
  auto parts = run.saved_parts();
  if (parts.empty()) return;
  auto const plan = results.plan;
  results = merge_shards(std::move(parts)).results;
  if (results.plan == plan) return;
  results.complete = false;
  results.warnings.emplace_back(
      "the nodes made another plan than this machine did; has a manifest or a plugin changed?");
}

}  // namespace

int execute_on_slurm(Plan const& plan, Sides& sides, Invocation const& invocation,
                     ShardingOptions const& sharding, Results results) {
  catch_signals();
  std::optional<Recorder> recorder;
  if (auto const out = invocation.value("out")) recorder.emplace(resolve_path(*out));
  auto const shards = std::min<std::int64_t>(*sharding.slurm_shards, plan.positions);
  std::size_t instances = 0;
  for (auto const& group : plan.groups) instances += group.members.size();
  SlurmRun run(task_folder(invocation), shards, instances);

  bool const resumes = invocation.has("resume") && exists(run.folder());
  if (resumes) {
    require_own_parts(run, sides, results, shards);
  } else if (auto earlier = invocation.has("resume") ? recorder->earlier() : std::nullopt;
             earlier && !earlier->results.empty()) {
    require_resumable(*earlier, sides, results);
    if (!earlier->complete) {
      throw InputError("cannot resume on Slurm without the shards in " + run.folder().string() +
                       "; drop --slurm to carry on here, or --resume to start again");
    }
    return conclude_run(*earlier, recorder, invocation, exit_ok);
  } else {
    start_afresh(run, sharding);
  }

  int stopped = exit_ok;
  try {
    if (auto const job = resumes ? run.live_job() : std::nullopt) run.follow(*job);
    auto const command = task_command(invocation, results.mode, run.folder() / "balance.json");
    if (auto const job = run.submit(sharding.sbatch, command)) run.follow(*job);
    for (auto const& failure : run.failures()) print_to_stderr(failure + "\n");
  } catch (Interrupted const& interrupted) {
    stopped = exit_signal_base + interrupted.signal;
  } catch (InputError const&) {
    if (!resumes) run.clear();  // Slurm took no job.
    throw;
  }
  collect(run, results);
  std::ranges::for_each(results.warnings, print_warning);
  if (!results.complete && stopped == exit_ok) {
    if (recorder) print_to_stderr("add --resume to submit only what is missing\n");
    stopped = exit_failed;
  }
  auto const code = conclude_run(results, recorder, invocation, stopped);
  if (results.complete && (!recorder || recorder->is_finished())) run.clear();
  return code;
}

}  // namespace benchdock::host
