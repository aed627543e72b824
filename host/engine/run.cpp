// Plans a request, and hands the plan to the local or the Slurm execution.
#include "engine/run.hpp"

#include "analysis/summary.hpp"
#include "engine/execution.hpp"
#include "engine/saved_sides.hpp"
#include "engine/slurm/execution.hpp"
#include "planning/request.hpp"

namespace benchdock::host {
namespace {

/// A request with all that it needs built, and its plan.
class PreparedRun {
 public:
  PreparedRun(RunRequest const& request, Services const& services)
      : builder_(request.selection, read_selection(request.selection, diagnostics_), services),
        planned_(plan_run(request, builder_, build(request), services, diagnostics_)) {}

  SideBuilder const& builder() const { return builder_; }
  PlannedRun& planned() { return planned_; }

 private:
  std::vector<SidePath> build(RunRequest const& request) {
    if (request.mode != Mode::compare) {
      builder_.compile_selected_sources();
      return {};
    }
    // A build takes long, so mistakes are reported before one, and not together with the plan's.
    if (!are_all_paths(request.sides)) diagnostics_.raise_if_any();
    auto const specs = read_side_specs(request.sides, builder_.selection().manifest.sides);
    for (auto const& spec : specs) require_out_is_not_input(request.out, spec.path);
    if (request.out) require_writable(resolve_path(*request.out));
    return builder_.build_sides(specs);
  }

  Diagnostics diagnostics_;
  SideBuilder builder_;
  PlannedRun planned_;
};

}  // namespace

Results run(RunRequest const& request, Observer& observer, std::stop_token stop, Runner& runner) {
  if (request.mode != Mode::compare && !request.sides.empty())
    throw InputError("only a comparison takes sides");
  Services const services{runner, observer, std::move(stop)};
  auto const whole = with_default_manifest(request);
  if (are_results_files(request.sides)) return compare_results_files(whole, services);

  PreparedRun prepared(whole, services);
  auto& planned = prepared.planned();
  auto results = begin_results(request, planned, runner);
  // A run on Slurm measures nothing on this machine.
  auto const quiet = request.sharding.slurm ? Descriptor() : prepared.builder().hold_off_builds();
  observer.on_planned();
  if (!request.sharding.slurm) return execute(request, planned, services, std::move(results));
  return execute_on_slurm(request, planned, prepared.builder().builds(), services,
                          std::move(results));
}

Results run(RunRequest const& request, Observer& observer, std::stop_token stop) {
  auto const runner = real_runner(observer, stop);
  return run(request, observer, std::move(stop), *runner);
}

Plan dry_run(RunRequest const& request, Observer& observer) {
  auto const runner = real_runner(observer);
  Services const services{*runner, observer};
  PreparedRun prepared(with_default_manifest(request), services);
  auto& planned = prepared.planned();
  services.warn_of_all(planned.sides.warnings());
  return std::move(planned.plan);
}

bool compares_saved_results(RunRequest const& request) { return are_results_files(request.sides); }

RunOutcome outcome_of(Results const& results) { return judge_run(results); }

bool compared_nothing(Results const& results) { return nothing_compared(results).has_value(); }

}  // namespace benchdock::host
