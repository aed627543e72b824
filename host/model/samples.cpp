// Accumulates an instance's slices, and removes the time for which the machine stalled the worker.
#include "model/samples.hpp"

#include <algorithm>

namespace benchdock::host {
namespace {

/// Returns how long the measuring thread waited for a CPU in a single-threaded slice. If the thread
/// never slept, all the time that it did not run is a stall, including time that a hypervisor took.
/// Otherwise only its time in the run queue counts.
double stall_ns(Slice const& slice) {
  auto const stall =
      slice.sleeps == 0 ? slice.elapsed_ns - slice.thread_cpu_ns : slice.run_queue_ns;
  return std::clamp(stall, 0.0, std::max(0.0, slice.elapsed_ns - slice.thread_cpu_ns));
}

/// Returns the least share of a threaded slice's timed part in which no thread ran although one was
/// ready to. The measuring thread may have waited for the case's own threads, but only for as long
/// as they ran. It may also have waited while the clock was paused, as it is while threads wake.
double threaded_stall_share(Slice const& slice) {
  auto const idle = slice.elapsed_ns - slice.thread_cpu_ns - slice.other_cpu_ns;
  auto const paused = slice.elapsed_ns - slice.unpaused_ns;
  auto const starved = std::min(slice.run_queue_ns - slice.other_cpu_ns, idle) - paused;
  return starved > 0 ? starved / slice.unpaused_ns : 0;
}

/// Converts a slice to the form that the estimators use. A stall is subtracted from a wall-clock
/// time, and the turn is marked as disturbed if the stall's effect on the time is uncertain.
Turn turn_of(Grant const& grant, Slice const& slice) {
  Turn turn{slice.time_ns, slice.iterations};
  if (clock_of(slice) == ClockKind::gpu || slice.elapsed_ns <= 0) return turn;
  if (is_threaded(slice)) {
    turn.is_disturbed = slice.preemptions > 0;
    if (clock_of(slice) == ClockKind::wall) {
      turn.starved_ns = turn.time_ns * threaded_stall_share(slice);
      turn.time_ns -= turn.starved_ns;
    }
    return turn;
  }
  // If the case's clock ran for only part of the slice, a stall may have fallen inside or outside
  // the timed part.
  auto const stalled = stall_ns(slice) / slice.elapsed_ns;
  bool const is_whole =
      clock_of(slice) == ClockKind::wall && slice.time_ns > 0.95 * slice.elapsed_ns;
  turn.is_disturbed = !is_whole && stalled > 0.01;
  if (clock_of(slice) == ClockKind::wall) turn.time_ns *= 1 - stalled;
  if (is_whole && slice.sleeps == 0 && slice.rewarm_elapsed_ns > 0) {
    turn.rewarm_ns = std::min(slice.rewarm_elapsed_ns, slice.rewarm_cpu_ns);
    turn.rewarm_iterations = static_cast<double>(grant.rewarm);
  }
  return turn;
}

}  // namespace

bool is_threaded(Slice const& slice) {
  return slice.other_cpu_ns > 0.02 * slice.elapsed_ns + 10'000;
}

void Samples::add_slice(std::size_t round, Grant const& grant, Slice const& slice, int place) {
  clock = clock_of(slice);
  granted += static_cast<double>(grant.count);
  ++slices;
  for (auto const member :
       {&Slice::iterations, &Slice::time_ns, &Slice::pauses, &Slice::elapsed_ns,
        &Slice::unpaused_ns, &Slice::thread_cpu_ns, &Slice::other_cpu_ns, &Slice::sleeps,
        &Slice::preemptions, &Slice::page_faults, &Slice::cycles, &Slice::instructions,
        &Slice::user_ns, &Slice::system_ns}) {
    totals.*member += slice.*member;
  }
  series.resize(round + 1);
  if (slice.iterations > 0) series[round].emplace_back(turn_of(grant, slice)).place = place;
}

void Samples::add_worker_result(WorkerResult worker) {
  peak_memory_bytes = std::max(peak_memory_bytes, worker.peak_memory_bytes);
  if (worker.peak_is_shared && !peak_is_shared) {
    peak_is_shared = true;
    warnings.emplace_back(
        "there is no figure for peak memory, as a reused worker's includes that of earlier "
        "instances; run this one alone to get it");
  }
  for (auto const& [name, value] : worker.counters) {
    if (find_named(counters, name) == nullptr) counters.emplace_back(name, std::vector<double>{});
    find_named(counters, name)->push_back(value);
  }
  audited.insert(audited.end(), worker.audited.begin(), worker.audited.end());
  if (worker.latencies) latencies.add(*worker.latencies);
  for (auto const& warning : worker.warnings) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  if (is_ok() && is_failure(worker.status) && !worker.output.empty())
    fault = {name_of(Phase::measuring), worker.output};
  if (is_ok()) worker_result = std::move(worker);
}

void Samples::fail(Status status, std::string message) {
  if (is_failure(worker_result.status)) return;
  worker_result.status = status;
  worker_result.message = std::move(message);
}

}  // namespace benchdock::host
