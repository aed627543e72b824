// A traced worker runs the files as they were linked, since the breakpoints are for those.
#include "engine/reach/traced_member.hpp"

#include <fmt/format.h>

#include <atomic>

namespace benchdock::host {

bool shares_its_start(PluginInfo const& plugin) {
  constexpr double slow_start_seconds = 0.1;
  return plugin.listing.start_seconds >= slow_start_seconds;
}

TracedMember::TracedMember(Instance const& instance, Settings const& settings, TraceBench& bench,
                           Path folder)
    : instance_(instance),
      settings_(settings),
      bench_(bench),
      folder_(std::move(folder)),
      work_(work_of(instance, bench.launcher)),
      samples_{.kind = work_.abilities().kind} {
  auto const& plugin = *bench.launcher.plugins_of(instance).front();
  // Each stop for the tracer would look like a sleep, and cost a program another start.
  samples_.worker_result.observed.needs_whole_turns = true;
  if (!bench.launcher.script_of(instance).empty() || shares_its_start(plugin))
    reuse_key_ = fmt::format("{} {} {} {}", instance.side, plugin.name, instance.impl_plugin,
                             fmt::ptr(&settings));
  if (auto excuse = bench.launcher.excuse_of(instance)) samples_.worker_result = std::move(*excuse);
}

void TracedMember::run_once() {
  run(RunKind::usual,
      [&](Session& session, Traits const& /*traits*/) { pacer_->run_once(session); });
}

Seconds TracedMember::run_for(Seconds length, RunKind kind) {
  auto const before = samples_.totals.elapsed_ns;
  run(kind, [&](Session& session, Traits const& traits) {
    std::mt19937_64 random(bench_.launcher.runner().draw_seed());
    pacer_->warm_up(session, traits, {.length = length, .kind = kind}, random);
    while (session.is_open() && !pacer_->standing().is_done)
      pacer_->take_turn(session, 0, -1, random);
  });
  return Nanoseconds(samples_.totals.elapsed_ns - before);
}

void TracedMember::run(RunKind kind, std::function<void(Session&, Traits const&)> const& pace) {
  if (!samples_.is_ok()) return;
  auto& launcher = bench_.launcher;
  auto const& setup = launcher.setup(instance_);
  auto limits = limits_for(instance_, limits_for(settings_, launcher.runner()));
  limits.memory /= bench_.memory_share;
  auto const cpus = settings_.cpus.empty() ? launcher.runner().allowed_cpus() : settings_.cpus;
  static std::atomic<std::size_t> records = 0;
  auto record = folder_ / std::to_string(records++);
  auto variables = environment_for(setup, settings_);
  variables[trace_variable] = record;
  // LeakSanitizer makes a traced process fail.
  append_to(variables, "LSAN_OPTIONS", "detect_leaks=0");
  Session session(launcher, instance_, samples_, reuse_key_);
  try {
    Job const job{.plugins = setup.plugin_names(),
                  .cpus = {cpus.begin(), cpus.end()},
                  .task = work_.task({instance_, settings_, launcher}, setup,
                                     {.kind = kind,
                                      .limits = limits,
                                      .runs_trials = workers_++ == 0,
                                      .observed = samples_.worker_result.observed}),
                  .folder = setup.folder};
    if (auto const traits = session.start(job, variables, setup.finder(), limits))
      pace(session, *traits);
    session.finish();
  } catch (InputError const& error) {
    samples_.fail(Status::error, error.what());
  }
  // A worker that was idle has not looked at the variable.
  if (!reuse_key_.empty() && exists(record)) bench_.records[reuse_key_] = record;
  trace_.add(reuse_key_.empty() ? record : bench_.records[reuse_key_]);
  if (reuse_key_.empty()) remove(record);
}

void TracedMember::forget_worker() { bench_.launcher.take_idle(reuse_key_); }

}  // namespace benchdock::host
