// Plans a request, and hands the plan to the local or the Slurm execution.
#include "engine/run.hpp"

#include "analysis/gate/outcome.hpp"
#include "engine/alarm.hpp"
#include "engine/execution.hpp"
#include "engine/gate_inputs.hpp"
#include "engine/saved_comparison.hpp"
#include "engine/schedule/serial_observer.hpp"
#include "engine/slurm/execution.hpp"
#include "engine/tune/tuner.hpp"
#include "engine/unknown_metrics.hpp"
#include "planning/request.hpp"
#include "planning/shard.hpp"

namespace benchdock::host {
namespace {

/// A request with all that it needs built, and its plan, cut to this machine's shard.
class PreparedRun {
 public:
  PreparedRun(RunRequest const& request, Services const& services)
      : resolver_(request.selection, read_selection(request.selection, diagnostics_),
                  services.build_events()),
        planned_(plan_run(request, resolver_, resolve_sides(request), services, diagnostics_)) {
    if (request.mode == Mode::compare) gate_ = open_gate(request, resolver_.selection(), planned_);
    if (request.tunes) prepare_for_tuning(planned_, services);
    if (auto const& shard = request.sharding.shard)
      planned_.plan = take_shard(std::move(planned_.plan), *shard, planned_.balance);
  }

  SideResolver const& resolver() const { return resolver_; }
  PlannedRun& planned() { return planned_; }
  std::optional<Gate> const& gate() const { return gate_; }

 private:
  std::vector<Side> resolve_sides(RunRequest const& request) {
    if (request.mode != Mode::compare) return {resolver_.resolve_selection()};
    // A build takes long, so mistakes are reported before one, and not together with the plan's.
    if (!are_all_paths(request.sides)) diagnostics_.raise_if_any();
    auto const specs = read_side_specs(request.sides, resolver_.selection().manifest.sides);
    for (auto const& spec : specs) require_out_is_not_input(request.out, spec.path);
    if (request.out) require_writable(resolve_path(*request.out));
    auto sides = resolver_.resolve(specs);
    require_recipe_met(sides);
    return sides;
  }

  Diagnostics diagnostics_;
  SideResolver resolver_;
  PlannedRun planned_;
  std::optional<Gate> gate_;
};

/// On Slurm, each shard keeps to the budget by itself.
bool keeps_to_budget(RunRequest const& request) {
  return request.budget && !request.sharding.slurm;
}

Results serve(RunRequest const& request, Services const& services) {
  if (request.mode != Mode::compare && !request.sides.empty())
    throw InputError("only a comparison takes sides");
  if (request.mode != Mode::compare && !request.acceptances.empty())
    throw InputError("only a comparison has changes to accept");
  if ((request.jobs != 1 || request.budget) && (request.in_process || request.mode == Mode::check))
    throw InputError("jobs and a budget apply only to measuring in workers");
  if (request.tunes && (request.jobs != 1 || request.in_process))
    throw InputError(
        "tuning measures one group at a time, in workers, since kernels that share a cache would "
        "change each other's ranks; to use several machines, cut it into shards");
  auto const whole = with_default_manifest(request);
  if (are_results_files(request.sides)) return compare_results_files(whole, services);

  PreparedRun prepared(whole, services);
  auto& planned = prepared.planned();
  auto results = begin_results(request, planned, services.runner);
  results.gate = prepared.gate();
  // A run on Slurm measures nothing on this machine.
  auto const quiet = request.sharding.slurm ? Descriptor() : prepared.resolver().hold_off_builds();
  services.observer.on_planned();
  results = request.sharding.slurm
                ? execute_on_slurm(request, planned, prepared.resolver().builds(), services,
                                   std::move(results))
                : execute(request, planned, services, std::move(results));
  require_known_metrics(planned.plan, request, results, services.observer);
  return results;
}

Results serve_in_time(RunRequest const& request, Services services) {
  if (!keeps_to_budget(request)) return serve(request, services);
  auto const deadline = time_after(services.runner.now(), request.budget.value_or(Seconds{}));
  services.deadline = deadline;
  try {
    return serve(request, services);
  } catch (Stopped const&) {
    if (services.runner.now() < deadline) throw;
    throw std::runtime_error("the budget ran out while building and loading; raise it");
  }
}

}  // namespace

Results run(RunRequest const& request, Observer& observer, std::stop_token stop, Runner& runner) {
  SerialObserver serial(observer);
  return serve_in_time(request, {runner, serial, std::move(stop)});
}

Results run(RunRequest const& request, Observer& observer, std::stop_token stop) {
  // The schedule aims to end earlier. The alarm is for a build or a worker that takes too long.
  std::optional<Alarm> alarm;
  if (request.budget && keeps_to_budget(request))
    stop = alarm.emplace(stop, *request.budget + std::chrono::milliseconds(20)).token();
  // What workers print reaches the observer through the runner, and so must take turns here too.
  SerialObserver serial(observer);
  auto const runner = real_runner(serial, stop);
  return serve_in_time(request, {*runner, serial, std::move(stop)});
}

Plan dry_run(RunRequest const& request, Observer& observer) {
  auto const runner = real_runner(observer);
  Services const services{*runner, observer};
  PreparedRun prepared(with_default_manifest(request), services);
  auto& planned = prepared.planned();
  services.warn_of_all(planned.catalogs.warnings());
  return std::move(planned.plan);
}

bool compares_saved_results(RunRequest const& request) { return are_results_files(request.sides); }

RunOutcome outcome_of(Results const& results) { return judge_run(results); }

bool compared_nothing(Results const& results) { return nothing_compared(results).has_value(); }

}  // namespace benchdock::host
