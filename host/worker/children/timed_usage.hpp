// Adds up what a program used while its timer ran, and turns its samples into slices.
#pragma once

#include "worker/children/harness.hpp"

namespace benchdock::host {

class TimedUsage {
 public:
  /// Adds a stretch of the program's life in which its timer ran, at least in part.
  void add(ChildUsage const& used, Seconds elapsed, std::int64_t threads, bool was_all_timed);

  Seconds elapsed() const { return elapsed_; }
  bool is_threaded() const;

  /// CPU time can stand for real time only in one thread that never sleeps. The first function says
  /// whether that is ruled out already, and the second whether it held for these samples.
  bool rules_out_cpu_time(Seconds budget) const;
  bool allows_cpu_time(std::vector<ReportedSample> const& samples) const;

  /// These give the slice for a sample of an interleaved run, and of a whole turn.
  Slice by_cpu_time(ReportedSample const& sample) const;
  Slice by_real_time(ReportedSample const& sample, std::size_t samples) const;

 private:
  ChildUsage used_;
  Seconds elapsed_{};
  double slept_ns_ = 0;
  double slept_while_timed_ns_ = 0;  // the part from stretches that were all timed
  bool had_threads_ = false;
};

}  // namespace benchdock::host
