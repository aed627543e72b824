// Iteration calibration: chooses how many iterations each slice of one instance gets. The
// calibrator learns from every slice of every worker, and reads no clock itself.
#pragma once

#include <random>

#include "model/settings.hpp"
#include "model/slice.hpp"

namespace benchdock::host {

/// A long run is to meet every rare cost. So it times each iteration, drops no slice, and keeps to
/// one loop where each loop has a set-up of its own. A run for counting allocations has one slice
/// for its warm-up and one for its iterations, whose numbers the settings must fix.
enum class RunKind { usual, long_run, counting };

class IterationCalibrator {
 public:
  explicit IterationCalibrator(Settings const& settings)
      : iterations_(settings.iterations), warmup_(settings.warmup), timeout_(settings.timeout) {}

  /// Starts calibrating for a new worker, whose measuring time is `budget`. If the worker takes
  /// turns with others, it may have to warm the caches again before each slice.
  void begin_worker(Traits const& traits, Seconds budget, bool takes_turns, std::mt19937_64& random,
                    RunKind kind = RunKind::usual);

  bool is_warm() const { return is_warm_; }
  bool is_done() const { return is_warm_ && progress() >= 1; }

  /// progress() returns the share of the worker's measuring that is done, and step() returns the
  /// share that one slice adds.
  double progress() const;
  double step() const;

  /// Returns the grant for the next slice. Pass the measured slice to record() afterwards.
  Grant next(std::mt19937_64& random) const;
  void record(Grant const& grant, Slice const& slice);

  /// Returns whether the first worker's slices were too short to trust, because a slow set-up left
  /// no time to size them. That worker then serves only to calibrate the next.
  bool only_calibrated() const;

  /// Returns whether the set-up that each slice repeats is so slow that a worker has time for only
  /// one slice.
  bool has_long_turns() const { return overhead_ns_ > 0 && slice_ns() >= budget_ns_; }

 private:
  /// Returns whether timed slices start with untimed iterations, which warm the caches again.
  bool rewarms() const;
  double slice_ns() const;
  void learn(Grant const& grant, Slice const& slice);

  std::optional<std::int64_t> iterations_;
  std::optional<std::int64_t> warmup_;
  Seconds timeout_;
  double cost_ns_ = 0;      // the wall time of one iteration, pauses included; 0 until it is known
  double overhead_ns_ = 0;  // the time of the set-up, if each slice repeats it
  double largest_count_ = 0;
  int workers_ = 0;

  bool repeats_setup_ = false;
  bool takes_turns_ = false;
  bool is_long_ = false;
  bool is_counting_ = false;
  bool is_warm_ = false;
  double budget_ns_ = 0;
  double warmup_ns_ = 0;
  double spent_ns_ = 0;  // this and the next two members are reset when the warm-up ends
  double timed_ns_ = 0;
  std::int64_t counted_ = 0;
};

}  // namespace benchdock::host
