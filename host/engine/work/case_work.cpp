// A plugin's case, which runs in the worker itself.
#include "engine/work/case_work.hpp"

#include "engine/work/short_times.hpp"
#include "engine/work/work.hpp"
#include "stats/patterns.hpp"
#include "support/digest.hpp"

namespace benchdock::host {
namespace {

class CaseWork final : public Work {
 public:
  Abilities abilities() const override {
    return {.kind = WorkKind::plugin,
            .long_run_cost = 1,
            .may_share_machine = true,
            .runs_in_worker = true};
  }

  Task task(Subject const& subject, WorkerSetup const& /*setup*/,
            Occasion const& occasion) const override {
    auto task = case_task_for(subject.instance, subject.settings, subject.launcher.runner());
    task.memory_limit = occasion.limits.memory;
    task.runs_trials = occasion.runs_trials;
    task.times_singly = occasion.times_singly;
    task.counts_allocations = occasion.kind == RunKind::counting;
    return task;
  }

  std::unique_ptr<Pacer> pacer(Settings const& settings, Samples& samples) const override {
    return slice_pacer(settings, samples);
  }

  std::vector<LoadedFile> files(PluginInfo const& /*plugin*/, WorkerSetup const& /*setup*/,
                                std::vector<LoadedFile> loaded) const override {
    return loaded;
  }

  std::vector<Path> code_files(Subject const& subject) const override {
    std::vector<Path> files;
    for (auto const* const plugin : subject.launcher.plugins_of(subject.instance))
      files.emplace_back(plugin->path);
    return files;
  }

  void warn_of_doubts(Subject const& subject, Samples& samples) const override {
    warn_of_short_time(samples, subject.launcher.runner());
    // With a fixed number of iterations, all workers and sides do the same work, growing or not.
    if (!subject.settings.iterations && cost_grows(samples.series)) {
      samples.warnings.emplace_back(
          "its cost grows as a worker runs, so the time depends on how long it is measured, and "
          "differences look smaller than they are; give each iteration fresh data with "
          "measure(make_input, body), or fix the count with --iterations");
    }
  }

  Reproduction reproduction(Subject const& subject, Samples const& samples) const override {
    auto const& [instance, settings, launcher] = subject;
    auto const& side = launcher.setup(instance);
    Reproduction again{.case_name = instance.case_name,
                       .params = case_task_for(instance, settings, launcher.runner()).params,
                       .settings = settings,
                       .variables = environment_for(side, settings),
                       .plugin_path = side.sources.folders,
                       .folder = side.folder};
    if (samples.check_seed) again.settings.check_seed = samples.check_seed;
    again.needs_workers =
        samples.worker_result.failed_audit || !launcher.worker_program(instance).empty();
    // The last folder is that of the installed plugins, which is always searched anyway.
    again.plugin_path.pop_back();
    for (auto const& [name, path] : side.sources.files) {
      if (name == plugin_of(instance.case_name) || name == instance.impl_plugin)
        again.plugin_files.push_back(path);
    }
    if (!instance.defines.empty() && !instance.impl_plugin.empty())
      again.plugin_files.push_back(launcher.plugins_of(instance).back()->path);
    return again;
  }
};

}  // namespace

CaseTask case_task_for(Instance const& instance, Settings const& settings, Runner const& runner) {
  auto const cpus = settings.cpus.empty() ? runner.allowed_cpus() : settings.cpus;
  CaseTask task{.case_name = instance.case_name,
                .params = instance.params,
                .impl_plugin = instance.impl_plugin,
                .seed = settings.seed,
                .threads = static_cast<int>(
                    settings.threads.value_or(within_quota(cpus.size(), runner.cpu_quota()))),
                .device = static_cast<int>(settings.device),
                .memory_limit = settings.memory.value_or(0),
                .gpu_cache = settings.gpu_cache,
                .cold_cache = settings.cold_cache,
                .check_seed = settings.check_seed.value_or(settings.seed)};
  Digest scope;
  for (auto const& [name, value] : settings.env) scope.add(name).add(value);
  task.fixture_scope = scope.hex();
  for (auto const& [name, path] : instance.paths) set_named<Scalar>(task.params, name, path);
  return task;
}

Work const& case_work() {
  static CaseWork const work;
  return work;
}

}  // namespace benchdock::host
