// Expands the selection over the sides, and describes the run that is about to begin.
#include "engine/planned_run.hpp"

#include "analysis/gate/outcome.hpp"
#include "engine/saved_results.hpp"
#include "planning/manifest/finding.hpp"
#include "planning/request.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {
namespace {

bool names_no_work(SelectionRequest const& request) {
  return request.manifests.empty() && request.plugins.empty() && request.programs.empty() &&
         request.exec.commands.empty() && !request.is_narrowed();
}

}  // namespace

RunRequest with_default_manifest(RunRequest request) {
  auto& manifests = request.selection.manifests;
  if (request.mode == Mode::compare ? manifests.empty() && !are_all_paths(request.sides)
                                    : names_no_work(request.selection)) {
    if (auto const found = find_default_manifest()) manifests.push_back(*found);
  }
  for (auto const& word : manifests)
    require_out_is_not_input(request.out, find_manifest(word, request.selection).path);
  return request;
}

PlannedRun plan_run(RunRequest const& request, SideResolver const& resolver,
                    std::vector<Side> const& sides, Services const& services,
                    Diagnostics diagnostics) {
  auto const& sharding = request.sharding;
  auto selection = resolver.selection();
  selection.may_name_later_cases = request.may_name_later_cases;
  auto sbatch = sharding.slurm
                    ? sbatch_options(selection.manifest.slurm, sharding.slurm->options, diagnostics)
                    : std::vector<std::string>{};
  // Listing a program runs it, which a faulty entry must not do.
  if (!selection.manifest.programs.empty()) diagnostics.raise_if_any();
  auto balance = sharding.balance ? load_results(*sharding.balance) : Results{};
  Catalogs loaded(sides, resolver.request(), selection, general_settings(selection), services,
                  request.in_process);
  auto plan = loaded.plan(selection, diagnostics);
  return {std::move(loaded), std::move(plan), std::move(balance), std::move(sbatch)};
}

Results begin_results(RunRequest const& request, PlannedRun const& planned, Runner const& runner) {
  Results results{.mode = request.mode,
                  .plan = planned.plan.digest,
                  .groups = planned.plan.positions,
                  .shard = request.sharding.shard,
                  .context = runner.describe_machine(request.label),
                  .warnings = planned.catalogs.warnings()};
  for (auto const& side : planned.catalogs.sides()) {
    if (request.mode == Mode::compare) results.sides.push_back(side.label);
    if (side.revision) results.context.revisions.push_back(*side.revision);
  }
  std::set<Settings const*> all_settings;
  for (auto const& group : planned.plan.groups) all_settings.insert(group.settings.get());
  warn_of_weak_gate(all_settings, results);
  results.context.plugins = planned.catalogs.plugin_records();
  return results;
}

}  // namespace benchdock::host
