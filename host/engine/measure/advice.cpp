// Warns of doubtful times, and gathers what is needed to repeat a failed instance.
#include "engine/measure/advice.hpp"

#include <benchdock/abi_programs.h>
#include <fmt/format.h>

#include "engine/measure/child_tasks.hpp"
#include "stats/estimate.hpp"
#include "stats/patterns.hpp"

namespace benchdock::host {
namespace {

void warn_of_short_time(Samples& samples, Runner const& runner) {
  auto const& totals = samples.totals;
  if (samples.clock != ClockKind::wall || totals.iterations == 0) return;
  auto const [empty_loop_ns, clock_ns] = runner.timer_costs();
  // A case that runs in batches reports the time of only the iterations that it was asked for.
  auto const share =
      (totals.pauses + samples.slices) * clock_ns / std::max(totals.time_ns, totals.unpaused_ns);
  if (estimate_mean(worker_means(samples.series)).value < 1.5 * empty_loop_ns) {
    samples.warnings.emplace_back(
        "it takes about as long as an empty loop, so it may have been optimised away; return the "
        "result from the body, and pass its inputs to benchdock::keep");
  } else if (share > 0.1) {
    samples.warnings.push_back(
        fmt::format("reading the clock is about {} of this time; give the body more work for each "
                    "input, or raise `iterations`",
                    format_percent(std::min(share, 1.0))));
  }
}

}  // namespace

void warn_of_doubtful_time(Samples& samples, Settings const& settings, Runner const& runner) {
  if (!samples.is_ok()) return;
  if (auto const& observed = samples.worker_result.observed; observed.longest_setup_seconds > 1) {
    samples.warnings.emplace_back(
        observed.climbs_through_setups
            ? "its set-up is slow, and the program repeats it until it has found a count of "
              "iterations; keep what it makes in a static variable"
            : "its set-up is slow, and is paid at each start of the program");
  }
  if (samples.kind != WorkKind::command) warn_of_short_time(samples, runner);
  // With a fixed number of iterations, all workers and sides do the same work, growing or not.
  if (samples.kind == WorkKind::plugin && !settings.iterations && cost_grows(samples.series)) {
    samples.warnings.emplace_back(
        "its cost grows as a worker runs, so the time depends on how long it is measured, and "
        "differences look smaller than they are; give each iteration fresh data with "
        "measure(make_input, body), or fix the count with --iterations");
  }
  if (auto const slow = count_slow_workers(samples.series); slow > 1) {
    samples.warnings.push_back(fmt::format(
        "{} of its workers took over {} times as long as the rest; look for a cost that "
        "depends on the process, such as on a hash seed",
        slow, slow_worker_factor));
  }
}

Reproduction reproduction_of(Instance const& instance, Settings const& settings,
                             Samples const& samples, Launcher const& launcher) {
  auto const& side = launcher.setup(instance);
  if (auto const& plugin = *launcher.plugins_of(instance).front(); plugin.runs_outside_workers()) {
    Task task;
    add_child_work(instance, settings, side, launcher, task);
    auto variables = environment_for(side, settings);
    auto words = task.command ? task.command->command : samples.worker_result.command;
    auto const folder = task.command ? task.command->directory : plugin.program->directory;
    if (task.command)
      variables.insert(task.command->variables.begin(), task.command->variables.end());
    if (task.program) {
      // The user has no descriptor for the report, nor the layout that was run.
      constexpr std::string_view report = BD_REPORT_FILE;
      words.resize(std::max<std::size_t>(words.size(), 1));
      words[0] = plugin.path;
      for (auto& word : words) {
        if (word.ends_with(report))
          word.replace(word.size() - report.size(), report.size(), "/dev/stdout");
      }
    }
    return {
        .variables = variables, .folder = folder.empty() ? side.folder : folder, .command = words};
  }
  Reproduction reproduction{.case_name = instance.case_name,
                            .params = task_for(instance, settings, launcher.runner()).params,
                            .settings = settings,
                            .variables = environment_for(side, settings),
                            .plugin_path = side.sources.folders,
                            .folder = side.folder};
  if (samples.check_seed) reproduction.settings.check_seed = samples.check_seed;
  reproduction.needs_workers =
      samples.worker_result.failed_audit || !launcher.worker_program(instance).empty();
  // The last folder is that of the installed plugins, which is always searched anyway.
  reproduction.plugin_path.pop_back();
  for (auto const& [name, path] : side.sources.files) {
    if (name == plugin_of(instance.case_name) || name == instance.impl_plugin)
      reproduction.plugin_files.push_back(path);
  }
  return reproduction;
}

}  // namespace benchdock::host
