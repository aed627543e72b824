// Reads the clocks and counters before and after a slice.
#pragma once

#include "model/slice.hpp"
#include "support/files.hpp"
#include "support/units.hpp"
#include "worker/runtime/hardware_counter.hpp"
#include "worker/runtime/heap_counts.hpp"

namespace benchdock::host {

/// Measures one slice at a time. start() reads the wall clock last and stop() reads it first, so
/// that reading the other counters adds nothing to the slice's time.
class Meter {
 public:
  Meter();

  void start();
  void pause();
  void resume();
  Slice stop();

  /// Adds a time that the case measured itself. If a slice has any such reports, their sum replaces
  /// its wall-clock time.
  void report(std::int32_t clock, double nanoseconds, std::int64_t iterations);
  bool was_reported() const { return was_reported_; }
  /// Returns the slice's time and its number of pauses, up to the latest pause.
  Slice so_far() const { return was_reported_ ? reported_ : slice_; }

  /// It counts only while the clock runs.
  HeapMeter& heap() { return heap_; }

 private:
  enum class Edge { start, end };

  /// Returns the process's running totals, in the members of Slice that stop() takes differences
  /// of.
  Slice read_totals(Edge edge) const;

  Descriptor schedstat_;
  HardwareCounter cycles_;
  HardwareCounter instructions_;
  HeapMeter heap_;
  bool has_fine_cpu_clock_;

  Slice before_;
  Slice slice_;
  Slice reported_;
  Clock::time_point started_;
  Clock::time_point resumed_;
  bool is_running_ = false;
  bool was_reported_ = false;
};

/// Fills every level of the CPU's cache with other data.
void evict_caches();

}  // namespace benchdock::host
