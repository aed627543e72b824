// The clocks and counters around a slice.
#pragma once

#include "model/slice.hpp"
#include "support/files.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// The wall clock is read last on starting and first on stopping, so the rest costs the slice
/// nothing.
class Meter {
 public:
  Meter();

  void start();
  void pause();
  void resume();
  Slice stop();

  /// The first time that a slice is reported on, this replaces the wall clock for it.
  void report(std::int32_t clock, double nanoseconds, std::int64_t iterations);
  bool was_reported() const { return was_reported_; }

 private:
  /// Running totals, in the members that `stop` takes differences of.
  enum class Edge { start, end };

  Slice read_totals(Edge edge) const;
  void add_allocations(double sign);

  Descriptor schedstat_;
  Descriptor cycles_;
  Descriptor instructions_;
  void (*read_allocations_)(std::uint64_t* count, std::uint64_t* bytes);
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
