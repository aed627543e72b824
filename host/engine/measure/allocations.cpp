// Counts allocations in an extra worker that has worker/programs/count_allocations.c preloaded.
#include "engine/measure/allocations.hpp"

#include "engine/measure/allowance.hpp"
#include "engine/measure/own_allocator.hpp"
#include "engine/measure/session.hpp"
#include "engine/work/calibration.hpp"
#include "engine/work/work.hpp"
#include "support/preload.hpp"

namespace benchdock::host {
namespace {

/// Returns why the worker's count cannot be used, or an empty string if it can.
std::string doubt_about(Samples const& counting, Slice const& total) {
  if (!counting.is_ok()) return counting.worker_result.message;
  if (!counting.worker_result.sees_allocations)
    return "lib/benchdock/count_allocations.so is not loaded, or another allocator comes before it";
  return find_own_allocator(counting.worker_result.files, total.allocations / total.iterations);
}

}  // namespace

void count_allocations(Instance const& instance, Settings const& settings, Job const& job,
                       Launcher& launcher, Samples& samples) {
  if (!work_of(instance, launcher).abilities().runs_in_worker) {
    samples.warnings.emplace_back("allocations are counted only in plugins");
    return;
  }
  auto variables = environment_for(launcher.setup(instance), settings);
  prepend_to(variables, "LD_PRELOAD", preload_name("count_allocations.so"));
  // AddressSanitizer otherwise refuses to run behind the counter.
  prepend_to(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
  Samples scratch;
  Session session(launcher, instance, scratch, "");
  IterationCalibrator calibrator(settings);
  std::mt19937_64 random(settings.seed);
  if (auto const traits = session.start(job, variables, launcher.setup(instance).finder(),
                                        limits_for(settings, launcher.runner()))) {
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
  if (auto const doubt = doubt_about(scratch, total); doubt.empty()) {
    samples.counted = total;
  } else {
    samples.warnings.push_back("allocations could not be counted: " + doubt);
  }
}

}  // namespace benchdock::host
