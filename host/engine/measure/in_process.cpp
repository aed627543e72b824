// Measures with no worker, so that a debugger or a profiler sees the case.
#include <cstdlib>

#include "analysis/wanted_metrics.hpp"
#include "engine/measure/group.hpp"
#include "engine/work/calibration.hpp"
#include "engine/work/case_work.hpp"
#include "stats/stalls.hpp"
#include "supervisor/in_process.hpp"
#include "support/machine.hpp"

namespace benchdock::host {
namespace {

Samples measure_one(Instance const& instance, Settings const& settings, Launcher& launcher,
                    bool only_checks) {
  auto const& side = launcher.setup(instance);
  Samples samples{.layouts = {.is_turned_off = true}};
  if (auto excuse = launcher.excuse_of(instance)) return {.worker_result = std::move(*excuse)};
  IterationCalibrator calibrator(settings);
  std::mt19937_64 random{std::random_device()()};
  Grant grant;
  auto const on_ready = [&](Traits const& traits) {
    calibrator.begin_worker(traits, settings.time, false, random);
    return grant = calibrator.next(random);
  };
  auto const on_slice = [&](Slice const& finished) {
    if (only_checks) return Grant{};
    if (calibrator.is_warm()) add_slice(samples, 0, grant, finished);
    calibrator.record(grant, finished);
    return grant = calibrator.is_done() ? Grant{} : calibrator.next(random);
  };
  auto const began = Clock::now();
  auto task = case_task_for(instance, settings, launcher.runner());
  if (!instance.impl_plugin.empty())
    samples.check_seed = task.check_seed = launcher.check_seed(settings);
  Job const job{.plugins = side.plugin_names(), .task = task};
  samples.add_worker_result(
      do_job_in_process(job, {side.finder(), on_ready, on_slice}).worker_result);
  samples.wall_seconds = Seconds(Clock::now() - began).count();
  return samples;
}

}  // namespace

std::vector<Samples> measure_in_process(Group const& group, Launcher& launcher, bool only_checks) {
  auto const& settings = *group.settings;
  auto const cpus_before = allowed_cpus();
  if (!settings.cpus.empty()) set_affinity(settings.cpus);
  for (auto const& [name, value] : settings.env) ::setenv(name.c_str(), value.c_str(), 1);

  std::vector<Samples> all;
  all.reserve(group.members.size());
  for (auto const& member : group.members)
    all.push_back(measure_one(member, settings, launcher, only_checks));
  for (auto const& wanted : wanted_metrics(group)) {
    auto const source = source_of(wanted.metric.name);
    if (only_checks || (source != MetricSource::heap && source != MetricSource::single_times))
      continue;
    for (auto& samples : all)
      samples.warn_once("there is no " + wanted.metric.name + ", as that needs workers");
  }
  set_affinity(cpus_before);
  return all;
}

}  // namespace benchdock::host
