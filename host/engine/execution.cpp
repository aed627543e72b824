// The loop over a plan's groups.
#include "engine/execution.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/assemble.hpp"
#include "analysis/summary.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "engine/measure/advice.hpp"
#include "engine/measure/group.hpp"
#include "engine/resume.hpp"
#include "store/recorder.hpp"
#include "supervisor/context.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void require_allowed_cpus(Plan const& plan) {
  auto const allowed = allowed_cpus();
  for (auto const& group : plan.groups) {
    for (int const cpu : group.settings->cpus) {
      if (allowed.contains(cpu)) continue;
      throw InputError(
          fmt::format("cpus: CPU {} is not one that benchdock may use here; those are {}", cpu,
                      fmt::join(allowed, ",")));
    }
  }
}

class Execution {
 public:
  Execution(Plan const& plan, Sides& sides, Results& results, bool in_process)
      : plan_(plan), sides_(sides), results_(results), in_process_(in_process) {}

  void run(std::optional<Recorder>& recorder) {
    std::set<std::int64_t> finished;
    for (auto const& result : results_.results) finished.insert(result.position);
    std::size_t instances = 0;
    for (auto const& group : plan_.groups)
      instances += finished.contains(group.position) ? 0 : group.members.size();

    Progress progress(instances);
    if (recorder) recorder->record(results_);
    for (auto const& group : plan_.groups) {
      if (finished.contains(group.position)) continue;
      throw_if_interrupted();
      progress.show(group, 0);
      add(group, measure(group, progress));
      if (recorder) recorder->record(results_);
      progress.finish(group, std::span(results_.results).last(group.members.size()));
    }
    results_.complete = true;
    launcher_.retire_idle_workers();
  }

 private:
  std::vector<Samples> measure(Group const& group, Progress const& progress) {
    bool const only_checks = results_.mode == Mode::check;
    if (in_process_) return measure_in_process(group, launcher_, only_checks);
    if (only_checks) return check_group(group, launcher_);
    return measure_group(group, plan_.comparisons, launcher_,
                         [&](double share) { progress.show(group, share); });
  }

  void add(Group const& group, std::vector<Samples> samples) {
    std::ranges::for_each(samples, warn_of_doubtful_time);
    auto const first = results_.results.size();
    assemble(group, samples, plan_.comparisons, !in_process_, results_);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      auto const& instance = group.members[i];
      auto& result = results_.results[first + i];
      if (!results_.machines.empty()) result.machine = results_.machines.size() - 1;
      if (is_failure(result.status)) {
        result.repeat = repeat_command(instance, *group.settings, launcher_.side(instance));
      }
      for (auto const& [name, fact] : samples[i].worker_result.facts)
        set_named(results_.context.facts, name, fact);
      for (auto const& name : samples[i].worker_result.plugins) note_loaded(name, instance.side);
    }
  }

  /// A case may have called an op of a plugin that the plan did not know of.
  void note_loaded(std::string const& name, std::size_t side) {
    if (!noted_.emplace(side, name).second) return;
    try {
      sides_.catalog(side).load(name);
      results_.context.plugins = sides_.plugin_records();
    } catch (InputError const& error) {
      print_warning(error.what());
    }
  }

  Plan const& plan_;
  Sides& sides_;
  Results& results_;
  bool in_process_;
  Launcher launcher_ = sides_.launcher();
  std::set<std::pair<std::size_t, std::string>> noted_;
};

/// Prints what `step` throws, and returns the exit code for it.
template <class Step>
int exit_code_after(Step const& step) {
  try {
    step();
    return exit_ok;
  } catch (Interrupted const& interrupted) {
    return exit_signal_base + interrupted.signal;
  } catch (std::exception const& error) {
    print_to_stderr(std::string("benchdock: ") + error.what() + "\n");
    return exit_failed;
  }
}

}  // namespace

Results begin_results(Plan const& plan, Sides const& sides, Invocation const& invocation,
                      Mode mode) {
  Results results{.mode = mode,
                  .plan = plan.digest,
                  .groups = plan.positions,
                  .context = describe_machine(invocation.value("label")),
                  .warnings = sides.warnings()};
  for (std::size_t i = 0; mode == Mode::compare && i < sides.side_count(); ++i) {
    results.sides.push_back(sides.side(i).label);
  }
  results.context.plugins = sides.plugin_records();
  return results;
}

int execute(Plan const& plan, Sides& sides, Invocation const& invocation, Results results) {
  require_allowed_cpus(plan);
  bool const in_process = invocation.has("in-process");
  // In-process there is no worker to stop, and a debugger wants the signals as they are.
  if (!in_process) catch_signals();
  std::optional<Recorder> recorder;
  if (auto const out = invocation.value("out")) recorder.emplace(resolve_path(*out));
  if (auto earlier = invocation.has("resume") ? recorder->earlier() : std::nullopt) {
    resume_from(std::move(*earlier), sides, results);
    print_to_stderr("resuming after " + count_of(results.results.size(), "finished instance") +
                    "\n");
  }
  if (auto const busy = results.mode == Mode::check ? std::nullopt : busy_machine_warning())
    results.warnings.push_back(*busy);
  std::ranges::for_each(results.warnings, print_warning);

  auto const stopped =
      exit_code_after([&] { Execution(plan, sides, results, in_process).run(recorder); });
  return conclude_run(results, recorder, invocation, stopped);
}

int conclude_run(Results const& results, std::optional<Recorder>& recorder,
                 Invocation const& invocation, int stopped) {
  // Each is tried whatever became of the other, so that the results end up somewhere.
  auto const saving = exit_code_after([&] {
    if (recorder && (stopped != exit_failed || !results.results.empty())) recorder->finish(results);
  });
  auto const printing =
      exit_code_after([&] { print_report({&results, 1}, read_format(invocation)); });
  if (stopped > exit_signal_base) {
    print_to_stderr(recorder && saving == exit_ok ? "interrupted; add --resume to carry on\n"
                                                  : "interrupted\n");
  }
  auto const trouble = std::max({stopped, saving, printing});
  return trouble != exit_ok ? trouble : exit_code(results);
}

}  // namespace benchdock::host
