// A group starts out on a lane, and starts over alone if it throws NeedsWholeMachine.
#include "engine/schedule/workload.hpp"

#include <fmt/format.h>

#include "engine/schedule/placement.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Without a warm-up no threads are seen in time.
bool may_share_machine(Group const& group, Cpus const& lanes_from, Launcher const& launcher) {
  return group.settings->cpus == lanes_from && group.settings->warmup != 0 &&
         work_of(group.members.front(), launcher).abilities().may_share_machine;
}

}  // namespace

Workload::Workload(std::vector<Group const*> const& groups, std::size_t comparisons,
                   std::int64_t jobs, Bench& bench, Collector& collector)
    : comparisons_(comparisons), bench_(bench), collector_(collector) {
  for (auto const* const group : groups) all_.push_back({group});
  if (jobs == 1 || groups.size() < 2) return;

  auto const& launcher = bench.launcher;
  auto const& listed = groups.front()->settings->cpus;
  auto const wanted = jobs == 0 ? groups.size() : std::min<std::size_t>(jobs, groups.size());
  auto const cpus = choose_lane_cpus(listed.empty() ? launcher.runner().allowed_cpus() : listed,
                                     wanted, launcher.runner());
  if (jobs > 0 && cpus.size() < wanted) {
    launcher.observer().on_warning(
        fmt::format("{} jobs were asked for, but each needs a whole core, so there is room for {}",
                    jobs, cpus.size()));
  }
  if (cpus.size() < 2) return;
  lanes_.emplace(cpus, launcher);
  for (auto& pending : all_)
    pending.runs_alone = !may_share_machine(*pending.group, listed, launcher);
}

std::vector<Pending*> Workload::unfinished() {
  std::vector<Pending*> groups;
  for (auto& pending : all_) {
    if (!pending.is_done) groups.push_back(&pending);
  }
  return groups;
}

void Workload::take_step(Step const& step, Pending& pending, Bench& bench) const {
  throw_if_stopped(bench.launcher.stop());
  if (!pending.measurement)
    pending.measurement =
        std::make_unique<GroupMeasurement>(*pending.group, comparisons_, bench.launcher);
  step(pending, bench);
}

void Workload::for_each(std::vector<Pending*> const& groups, Step const& step) {
  if (lanes_) {
    lanes_->for_each(groups.size(), [&](std::size_t index, Bench& bench) {
      auto& pending = *groups[index];
      try {
        if (!pending.runs_alone) take_step(step, pending, bench);
      } catch (NeedsWholeMachine const&) {
        pending.runs_alone = true;
        pending.measurement.reset();
      }
    });
  }
  for (auto* const pending : groups) {
    if (pending->runs_alone) take_step(step, *pending, bench_);
  }
}

void Workload::finish(Pending& pending, Bench& bench) {
  if (!bench.launcher.stop().stop_requested()) {
    pending.measurement->finish(bench.launcher);
  } else if (pending.measurement->has_suspect()) {
    return;
  }
  collector_.add(*pending.group, pending.measurement->samples(), bench,
                 pending.runs_alone ? 1 : width());
  pending.is_done = true;
  pending.measurement.reset();
}

void Workload::retire_idle_workers() {
  if (lanes_) lanes_->on_each_lane([](Bench& bench) { bench.launcher.retire_idle_workers(); });
}

}  // namespace benchdock::host
