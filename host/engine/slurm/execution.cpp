// Decides whether a run on Slurm starts afresh, rejoins its job, or submits what is missing.
#include "engine/slurm/execution.hpp"

#include <unistd.h>

#include "engine/errors.hpp"
#include "engine/measure/layouts.hpp"
#include "engine/resume.hpp"
#include "engine/slurm/slurm_run.hpp"
#include "model/results_json.hpp"

namespace benchdock::host {
namespace {

Path task_folder(std::optional<std::string> const& out) {
  if (out && !is_stream(resolve_path(*out))) return resolve_path(*out).concat(".slurm");
  return resolve_path("benchdock-" + std::to_string(::getpid()) + ".slurm");
}

/// Throws InputError unless the results that the Slurm tasks have saved are from this plan, these
/// builds and this number of shards.
void require_own_parts(SlurmRun const& run, Catalogs& catalogs, Results expected,
                       std::int64_t shards) {
  for (auto& part : run.saved_parts()) {
    expected.shard = Shard{part.results.shard.value_or(Shard{}).index, shards};
    require_resumable(part.results, catalogs, expected);
  }
}

void start_afresh(SlurmRun const& run, Results const& balance) {
  if (auto const job = run.live_job()) {
    throw RequestRefused("job " + *job + " is still working in " + run.folder().string(),
                         Remedy::rejoin_job);
  }
  run.clear();
  if (balance.results.empty()) return;
  // The tasks get their own copy of the times to balance by, so that a task that starts late or is
  // requeued cuts the plan exactly as the others did.
  create_directories(run.folder());
  replace_file(run.balance_file(), write_results(balance));
}

/// Replaces `results`, which has nothing measured yet, with what the tasks have saved.
void collect(SlurmRun const& run, Results& results) {
  auto parts = run.saved_parts();
  if (parts.empty()) return;
  auto const plan = results.plan;
  // A branch may have moved while the job waited, but the tasks used this machine's builds.
  auto revisions = std::move(results.context.revisions);
  auto gate = std::move(results.gate);
  results = merge_shards(std::move(parts)).results;
  results.gate = std::move(gate);
  results.context.revisions = std::move(revisions);
  if (results.plan == plan) return;
  results.complete = false;
  results.warnings.emplace_back(
      "the nodes made another plan than this machine did; has a manifest or a plugin changed?");
}

}  // namespace

Results execute_on_slurm(RunRequest const& request, PlannedRun& planned, PinnedBuilds const& builds,
                         Services const& services, Results results) {
  auto const& slurm = request.sharding.slurm.value();
  std::optional<Recorder> recorder;
  if (request.out) recorder.emplace(resolve_path(*request.out));
  auto const shards = std::min(slurm.shards, planned.plan.positions);
  std::size_t instances = 0;
  for (auto const& group : planned.plan.groups) instances += group.members.size();
  SlurmRun run(task_folder(request.out), shards, instances, services);

  bool const resumes = request.resume && exists(run.folder());
  if (resumes) {
    require_own_parts(run, planned.catalogs, results, shards);
  } else if (auto earlier = request.resume && recorder ? recorder->earlier() : std::nullopt;
             earlier && !earlier->results.empty()) {
    require_resumable(*earlier, planned.catalogs, results);
    if (!earlier->complete) {
      throw RequestRefused("cannot resume on Slurm without the shards in " + run.folder().string(),
                           Remedy::resume_here);
    }
    earlier->gate = std::move(results.gate);
    return finish_run(std::move(*earlier), recorder);
  } else {
    start_afresh(run, planned.balance);
  }

  // The nodes may have no linker.
  std::vector<Group const*> groups;
  groups.reserve(planned.plan.groups.size());
  for (auto const& group : planned.plan.groups) groups.push_back(&group);
  // Only the race shows which of many variants need layouts.
  if (!request.tunes) link_all_layouts(groups, planned.catalogs.launcher());

  bool was_stopped = false;
  try {
    if (auto const job = resumes ? run.live_job() : std::nullopt) run.follow(*job);
    if (auto const job = run.submit(planned.sbatch, slurm, builds)) run.follow(*job);
    for (auto const& failure : run.failures()) services.observer.on_notice(failure);
  } catch (Stopped const&) {
    was_stopped = true;
  } catch (JobLost const&) {
    throw;
  } catch (InputError const&) {
    if (!resumes) run.clear();  // Slurm accepted no job, so nothing needs the folder.
    throw;
  }
  collect(run, results);
  services.warn_of_all(results.warnings);
  // If every task failed before its first result, an older results file is left as it is.
  if (!was_stopped && !results.complete && results.results.empty()) return results;
  results = finish_run(std::move(results), recorder);
  if (results.complete) run.clear();
  return results;
}

}  // namespace benchdock::host
