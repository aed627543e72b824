// The kernel's counters tell how long a thread was ready to run and did not.
#include "stats/stalls.hpp"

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

void add_slice(Samples& samples, std::size_t round, Grant const& grant, Slice const& slice,
               int place) {
  samples.add_to_totals(grant, slice);
  samples.series.resize(round + 1);
  if (slice.iterations > 0) samples.series[round].emplace_back(turn_of(grant, slice)).place = place;
}

}  // namespace benchdock::host
