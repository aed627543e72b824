// How many iterations each slice of one instance gets. It learns from slice to slice, and from
// worker to worker, and reads no clock itself.
#pragma once

#include <random>

#include "model/settings.hpp"
#include "model/slice.hpp"

namespace benchdock::host {

class IterationCalibrator {
 public:
  explicit IterationCalibrator(Settings const& settings)
      : iterations_(settings.iterations), warmup_(settings.warmup) {}

  /// `budget` is the worker's measuring time. One that takes turns warms the caches for each.
  void begin_worker(Traits const& traits, Seconds budget, bool takes_turns,
                    std::mt19937_64& random);

  bool is_warm() const { return is_warm_; }
  bool is_done() const { return is_warm_ && progress() >= 1; }

  /// The share of the worker's measuring that is done, and the share that one slice is.
  double progress() const;
  double step() const;

  /// Whether its timed slices start with untimed iterations.
  bool rewarms() const;

  Grant next(std::mt19937_64& random) const;
  void record(Grant const& grant, Slice const& slice);

  /// Whether the worker's slices were too short to trust, because a slow set-up left no way to
  /// size them. The next worker's will be right.
  bool only_calibrated() const;

  /// Whether a repeated set-up leaves time for one slice alone.
  bool has_long_turns() const { return overhead_ns_ > 0 && slice_ns() >= budget_ns_; }

 private:
  double slice_ns() const;
  void learn(Grant const& grant, Slice const& slice);

  std::optional<std::int64_t> iterations_;
  std::optional<std::int64_t> warmup_;
  double cost_ns_ = 0;  // of an iteration on the wall clock, pauses included; 0 until it is known
  double overhead_ns_ = 0;  // of a set-up that each slice repeats
  double largest_count_ = 0;
  int workers_ = 0;

  bool repeats_setup_ = false;
  bool takes_turns_ = false;
  bool is_warm_ = false;
  double budget_ns_ = 0;
  double warmup_ns_ = 0;
  double spent_ns_ = 0;  // these three start again when the warm-up ends
  double timed_ns_ = 0;
  std::int64_t counted_ = 0;
};

}  // namespace benchdock::host
