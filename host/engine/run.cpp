// Plans a request, and hands the plan to the local or the Slurm execution.
#include "engine/run.hpp"

#include <algorithm>

#include "analysis/summary.hpp"
#include "engine/execution.hpp"
#include "engine/saved_results.hpp"
#include "engine/saved_sides.hpp"
#include "engine/slurm/execution.hpp"
#include "planning/request.hpp"
#include "planning/shard.hpp"

namespace benchdock::host {
namespace {

void require_inputs_are_kept(RunRequest const& request, std::vector<SidePath> const& sides) {
  for (auto const& side : sides) require_out_is_not_input(request.out, side.path);
  for (auto const& word : request.selection.manifests)
    require_out_is_not_input(request.out, find_manifest(word));
}

PlannedRun plan_run(RunRequest const& request, std::vector<SidePath> const& paths,
                    Services const& services) {
  auto const& sharding = request.sharding;
  Diagnostics diagnostics;
  auto const selection = read_selection(request.selection, diagnostics);
  auto sbatch = sharding.slurm
                    ? sbatch_options(selection.manifest.slurm, sharding.slurm->options, diagnostics)
                    : std::vector<std::string>{};
  auto balance = sharding.balance ? load_results(*sharding.balance) : Results{};
  Sides sides(request.selection, general_settings(selection), services, paths, request.in_process);
  auto plan = sides.plan(selection, diagnostics);
  if (sharding.shard) plan = take_shard(std::move(plan), *sharding.shard, balance);
  return {std::move(sides), std::move(plan), std::move(balance), std::move(sbatch)};
}

/// Returns results that describe the plan and the machine, with nothing measured yet.
Results begin_results(RunRequest const& request, PlannedRun const& planned, Runner const& runner) {
  Results results{.mode = request.mode,
                  .plan = planned.plan.digest,
                  .groups = planned.plan.positions,
                  .shard = request.sharding.shard,
                  .context = runner.describe_machine(request.label),
                  .warnings = planned.sides.warnings()};
  for (std::size_t i = 0; request.mode == Mode::compare && i < planned.sides.side_count(); ++i) {
    results.sides.push_back(planned.sides.side(i).label);
  }
  std::set<Settings const*> all_settings;
  for (auto const& group : planned.plan.groups) all_settings.insert(group.settings.get());
  for (auto const* const settings : all_settings) warn_of_weak_gate(*settings, results);
  results.context.plugins = planned.sides.plugin_records();
  return results;
}

}  // namespace

Results run(RunRequest const& request, Observer& observer, std::stop_token stop, Runner& runner) {
  if (request.sides.size() == 1 || (request.mode == Mode::compare) == request.sides.empty())
    throw InputError("a comparison needs two sides or more, and no other mode takes any");
  Services const services{runner, observer, std::move(stop)};
  auto const paths = read_sides(request.sides);
  require_inputs_are_kept(request, paths);
  if (are_results_files(paths)) return compare_results_files(request, paths, services);

  auto planned = plan_run(request, paths, services);
  auto results = begin_results(request, planned, runner);
  observer.on_planned();
  return request.sharding.slurm ? execute_on_slurm(request, planned, services, std::move(results))
                                : execute(request, planned, services, std::move(results));
}

Results run(RunRequest const& request, Observer& observer, std::stop_token stop) {
  auto const runner = real_runner(observer, stop);
  return run(request, observer, std::move(stop), *runner);
}

Plan dry_run(RunRequest const& request, Observer& observer) {
  auto const runner = real_runner(observer);
  Services const services{*runner, observer};
  auto const paths = read_sides(request.sides);
  require_inputs_are_kept(request, paths);
  auto planned = plan_run(request, paths, services);
  services.warn_of_all(planned.sides.warnings());
  return std::move(planned.plan);
}

bool compares_saved_results(RunRequest const& request) {
  return are_results_files(read_sides(request.sides));
}

RunOutcome outcome_of(Results const& results) { return judge_run(results); }

bool compared_nothing(Results const& results) { return nothing_compared(results).has_value(); }

}  // namespace benchdock::host
