// Sleep is the time that the main thread neither ran nor waited for a CPU.
#include "worker/children/timed_usage.hpp"

#include <algorithm>

#include "model/samples.hpp"

namespace benchdock::host {
namespace {

/// Sleep of less than this share of the time is ignored.
constexpr double negligible_share = 0.005;

}  // namespace

void TimedUsage::add(ChildState const& before, ChildState const& after, Seconds elapsed,
                     bool was_all_timed) {
  auto const used = after.usage - before.usage;
  used_ += used;
  elapsed_ += elapsed;
  had_helpers_ = had_helpers_ || after.has_helpers;
  shows_sleep_ = after.shows_sleep;
  // One sleep is the stop that ended the stretch.
  if (used.sleeps <= 1) return;
  auto const slept =
      std::max(0.0, Nanoseconds(elapsed).count() - used.main_cpu_ns - used.run_queue_ns);
  slept_ns_ += slept;
  if (was_all_timed) slept_while_timed_ns_ += slept;
}

bool TimedUsage::needs_all_cpus() const {
  return had_helpers_ || is_threaded({.elapsed_ns = Nanoseconds(elapsed_).count(),
                                      .other_cpu_ns = used_.other_cpu_ns});
}

bool TimedUsage::rules_out_cpu_time(Seconds budget) const {
  return had_helpers_ || !shows_sleep_ ||
         slept_while_timed_ns_ > negligible_share * Nanoseconds(std::max(budget, elapsed_)).count();
}

bool TimedUsage::allows_cpu_time(std::vector<ReportedSample> const& samples,
                                 bool hid_waiting) const {
  double real_ns = 0;
  double cpu_ns = 0;
  for (auto const& sample : samples) {
    real_ns += sample.iterations * sample.time_ns;
    if (!sample.cpu_ns && !hid_waiting) return false;
    cpu_ns += sample.iterations * sample.cpu_ns.value_or(sample.time_ns);
  }
  // The program's own figures leave out any sleep in a set-up that shared a stretch with the loop.
  auto const slept =
      hid_waiting ? slept_ns_ : std::min(slept_ns_, real_ns - cpu_ns - used_.run_queue_ns);
  // If it reports more than was seen here, its timer was not followed rightly, or it has read a
  // clock that the agent does not stand in for.
  auto const excess = hid_waiting ? 1.1 : 2;
  return !needs_all_cpus() && shows_sleep_ && slept <= negligible_share * used_.main_cpu_ns &&
         cpu_ns < excess * used_.main_cpu_ns;
}

Slice by_cpu_time(ReportedSample const& sample) {
  auto const time = sample.iterations * sample.time_ns;
  return {.iterations = sample.iterations,
          .time_ns = time,
          .elapsed_ns = time,
          .unpaused_ns = time,
          .thread_cpu_ns = time};
}

Slice TimedUsage::by_real_time(ReportedSample const& sample, std::size_t samples) const {
  auto const time = sample.iterations * sample.time_ns;
  auto const whole = std::max(Nanoseconds(elapsed_).count(), 1.0);
  auto const elapsed = sample.clock == ClockKind::wall ? time : whole / samples;
  auto const share = elapsed / whole;
  return {.iterations = sample.iterations,
          .time_ns = time,
          .clock = static_cast<double>(sample.clock),
          .elapsed_ns = elapsed,
          .unpaused_ns = elapsed,
          .thread_cpu_ns = share * used_.main_cpu_ns,
          .other_cpu_ns = share * used_.other_cpu_ns,
          .run_queue_ns = share * used_.run_queue_ns,
          .sleeps = 1,  // so that only the wait for a CPU counts as a stall
          .preemptions = used_.preemptions};
}

}  // namespace benchdock::host
