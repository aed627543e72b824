// Counts allocations in an extra worker that has worker/programs/count_allocations.c preloaded.
#include "engine/measure/allocations.hpp"

#include "engine/measure/budget.hpp"
#include "engine/measure/calibration.hpp"
#include "engine/measure/session.hpp"

namespace benchdock::host {

void count_allocations(Instance const& instance, Settings const& settings, Job const& job,
                       Launcher& launcher, Samples& samples) {
  auto variables = environment_for(launcher.side(instance), settings);
  prepend_to(variables, "LD_PRELOAD", install_prefix() / "lib/benchdock/count_allocations.so");
  Samples scratch;
  Session session(launcher, instance, scratch, "");
  IterationCalibrator calibrator(settings);
  std::mt19937_64 random(settings.seed);
  if (auto const traits = session.start(job, variables, limits_for(settings, launcher.runner()))) {
    calibrator.begin_worker(*traits, settings.time / workers_in_time, false, random);
  }
  Slice total;
  while (session.is_open() && !calibrator.is_done()) {
    bool const counts = calibrator.is_warm();
    auto const grant = calibrator.next(random);
    auto const slice = session.run_slice(grant).value_or(Slice{});
    calibrator.record(grant, slice);
    if (!counts) continue;
    total.iterations += static_cast<double>(grant.count);
    total.allocations += slice.allocations;
    total.allocated_bytes += slice.allocated_bytes;
  }
  session.finish();
  if (scratch.is_ok()) {
    samples.counted = total;
  } else {
    samples.warnings.push_back("allocations could not be counted: " +
                               scratch.worker_result.message);
  }
}

}  // namespace benchdock::host
