// Adds up what a program used while its timer ran, and turns its samples into slices.
#pragma once

#include "worker/children/program_run.hpp"

namespace benchdock::host {

class TimedUsage {
 public:
  /// Adds a stretch of the program's life in which its timer ran, at least in part.
  void add(ChildState const& before, ChildState const& after, Seconds elapsed, bool was_all_timed);

  Seconds elapsed() const { return elapsed_; }
  bool needs_all_cpus() const;

  /// CPU time can stand for real time only in one thread that never sleeps. The first function says
  /// whether that is ruled out already, and the second whether it held for these samples. If
  /// `hid_waiting` is set, their real times already leave out all the time without a CPU.
  bool rules_out_cpu_time(Seconds budget) const;
  bool allows_cpu_time(std::vector<ReportedSample> const& samples, bool hid_waiting) const;

  /// Returns the slice for a sample of a whole turn.
  Slice by_real_time(ReportedSample const& sample, std::size_t samples) const;

 private:
  ChildUsage used_;
  Seconds elapsed_{};
  double slept_ns_ = 0;
  double slept_while_timed_ns_ = 0;  // the part from stretches that were all timed
  bool had_helpers_ = false;
  bool shows_sleep_ = true;
};

/// Returns the slice for a sample of an interleaved run, whose `time_ns` is a CPU time.
Slice by_cpu_time(ReportedSample const& sample);

}  // namespace benchdock::host
