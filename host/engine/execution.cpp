// Resumes a run if it was asked to, has its groups measured, and writes the results file.
#include "engine/execution.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/gate/outcome.hpp"
#include "analysis/leaderboard.hpp"
#include "engine/errors.hpp"
#include "engine/measure/layouts.hpp"
#include "engine/resume.hpp"
#include "engine/schedule/within_budget.hpp"
#include "engine/tune/tuner.hpp"
#include "model/result_index.hpp"
#include "planning/expectations.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void require_allowed_cpus(Plan const& plan, Cpus const& allowed) {
  for (auto const& group : plan.groups) {
    for (int const cpu : group.settings->cpus) {
      if (allowed.contains(cpu)) continue;
      throw InputError(
          fmt::format("cpus: CPU {} is not one that benchdock may use here; those are {}", cpu,
                      fmt::join(allowed, ",")));
    }
  }
}

/// Groups finish in any order, but the results file lists groups in the plan's order.
void sort_by_position(Results& results) {
  if (std::ranges::is_sorted(results.results, {}, &Result::position)) return;
  ResultIndex const index(results);
  std::ranges::stable_sort(results.comparisons, {}, [&](Comparison const& comparison) {
    auto const* const result = index.either(comparison);
    return result != nullptr ? result->position : 0;
  });
  std::ranges::stable_sort(results.results, {}, &Result::position);
}

std::vector<Group const*> unfinished_groups(Plan const& plan, Results const& results) {
  std::set<std::int64_t> finished;
  for (auto const& result : results.results) finished.insert(result.position);
  std::vector<Group const*> groups;
  for (auto const& group : plan.groups) {
    if (!finished.contains(group.position)) groups.push_back(&group);
  }
  return groups;
}

/// Measures each group that is not yet in the results.
void measure_plan(RunRequest const& request, PlannedRun& planned, Services const& services,
                  std::optional<Recorder>& recorder, Results& results) {
  auto groups = unfinished_groups(planned.plan, results);
  std::size_t instances = 0;
  for (auto const* const group : groups) instances += group->members.size();
  services.observer.on_measuring(instances);
  if (recorder) recorder->record(results);

  Collector collector(request, planned, services, recorder, results);
  Bench bench(planned.catalogs.launcher());
  for (auto const* const group : groups) bench.launcher.expect(*group);
  std::optional<Workload> workload;
  if (bool const only_checks = results.mode == Mode::check; only_checks || request.in_process) {
    for (auto const* const group : groups) {
      throw_if_stopped(services.stop);
      services.observer.on_group_progress(*group, 0);
      collector.add(*group,
                    request.in_process ? measure_in_process(*group, bench.launcher, only_checks)
                                       : check_group(*group, bench.launcher),
                    bench);
    }
  } else if (request.tunes) {
    tune_groups(groups, planned, services, bench, collector);
  } else {
    groups = collector.add_traced(
        groups, survey_groups(groups, planned.catalogs, bench.launcher, services.deadline), bench);
    if (request.jobs != 1 || request.budget) {
      // A link would disturb the other lanes, or overrun a visit.
      link_all_layouts(groups, bench.launcher);
      // Each lane has its own workers, and a group that waits may hold a folder open.
      allow_many_open_files();
    }
    workload.emplace(groups, planned.plan.comparisons, request.jobs, bench, collector);
    if (services.deadline) {
      measure_within_budget(*workload, bench, *services.deadline);
    } else {
      workload->for_each(workload->unfinished(), [&](Pending& pending, Bench& own) {
        pending.measurement->measure(own.launcher);
        workload->finish(pending, own);
      });
      if (!workload->unfinished().empty()) throw Stopped{};
    }
  }
  results.complete = true;
  if (workload) workload->retire_idle_workers();
  bench.launcher.retire_idle_workers();
}

}  // namespace

Results execute(RunRequest const& request, PlannedRun& planned, Services const& services,
                Results results) {
  require_allowed_cpus(planned.plan, services.runner.allowed_cpus());
  std::optional<Recorder> recorder;
  if (request.out) recorder.emplace(resolve_path(*request.out));
  if (auto earlier = request.resume && recorder ? recorder->earlier() : std::nullopt) {
    resume_from(std::move(*earlier), planned.plan, planned.catalogs, results);
    services.observer.on_notice("resuming after " +
                                count_of(results.results.size(), "finished instance"));
  }
  if (auto const busy =
          results.mode == Mode::check ? std::nullopt : busy_machine_warning(services.runner.load()))
    results.warnings.push_back(*busy);
  if (auto const warning = settle_expectations(planned.plan, results.context);
      warning && results.mode == Mode::run && std::ranges::count(results.warnings, *warning) == 0)
    results.warnings.push_back(*warning);
  services.warn_of_all(results.warnings);

  try {
    measure_plan(request, planned, services, recorder, results);
  } catch (Stopped const&) {
    return finish_run(std::move(results), recorder);
  } catch (std::exception const& error) {
    return finish_run(std::move(results), recorder, {error.what()});
  }
  return finish_run(std::move(results), recorder);
}

Results finish_run(Results results, std::optional<Recorder>& recorder,
                   std::vector<std::string> errors) {
  sort_by_position(results);
  conclude_contests(results);
  conclude_gate(results);
  // A run that failed before its first result must not replace an older file with an empty one.
  bool is_saved = recorder && (errors.empty() || !results.results.empty());
  try {
    if (is_saved) recorder->finish(results);
  } catch (std::exception const& error) {
    is_saved = false;
    errors.emplace_back(error.what());
  }
  if (!errors.empty()) throw RunError(std::move(errors), std::move(results), is_saved);
  return results;
}

}  // namespace benchdock::host
