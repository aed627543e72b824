// A group that is in doubt when its time is up is put aside, and finishes last.
#include "engine/schedule/schedules.hpp"

namespace benchdock::host {

void measure_by_allowance(Workload& workload) {
  std::mutex mutex;
  Seconds saved{};
  workload.for_each(workload.unfinished(), [&](Pending& pending, Bench& bench) {
    auto& measurement = *pending.measurement;
    bench.launcher.observer().on_group_progress(*pending.group, 0);
    measurement.measure(bench.launcher);
    {
      std::scoped_lock const lock(mutex);
      saved += std::max(Seconds{}, measurement.allowance() - measurement.time_used());
    }
    if (!measurement.is_in_doubt()) workload.finish(pending, bench);
  });

  // One group's share is limited, as its ratio may lie too near the threshold to settle.
  constexpr double max_allowances = 4;
  auto const in_doubt = workload.unfinished();
  auto waiting = in_doubt.size();
  workload.for_each(in_doubt, [&](Pending& pending, Bench& bench) {
    auto& measurement = *pending.measurement;
    if (measurement.rounds() == 0) measurement.measure(bench.launcher);
    std::unique_lock lock(mutex);
    auto const extra = std::min(saved / std::max<std::size_t>(waiting, 1),
                                max_allowances * measurement.allowance());
    saved -= extra;
    waiting -= waiting > 0 ? 1 : 0;
    lock.unlock();
    auto const before = measurement.time_used();
    if (extra > Seconds{}) measurement.measure(bench.launcher, extra);
    lock.lock();
    saved += extra - (measurement.time_used() - before);
    lock.unlock();
    workload.finish(pending, bench);
  });
}

}  // namespace benchdock::host
